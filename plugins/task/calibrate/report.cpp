#include "report.hpp"

#include "numerics/metrics/ranking.hpp"
#include "numerics/metrics/reliability.hpp"
#include "numerics/metrics/wording.hpp"
#include "plots.hpp"
#include "tasks/clinic/referrals.hpp"

#include <algorithm>

namespace fovea::calibrate {
namespace {

using namespace blocks;
using metrics::Estimates;
using metrics::percent;

constexpr std::size_t enough_of_each = 30;

Estimates measure(const Sample& sample, const std::optional<HeldOut>& held, double prevalence, std::uint64_t seed) {
    Estimates estimates{.images = sample.size()};
    const metrics::Ranking ranking(sample.scores, sample.diseased);
    estimates.resample({"auc"}, sample.groups, seed,
                       [&](metrics::Weights weights) { return std::vector{ranking.areas(weights).auc}; });
    if (!held) return estimates;
    clinic::Referrals referrals;
    for (std::size_t i = 0; i < sample.size(); ++i)
        referrals.push_back({sample.groups[i], sample.diseased[i] != 0, held->flagged[i] != 0});
    estimates.figures.emplace_back("sensitivity", clinic::sensitivity(referrals, seed));
    estimates.figures.emplace_back("specificity", clinic::specificity(referrals, seed));
    clinic::add_predictive_values(estimates, referrals, prevalence, seed);
    estimates.resample({"ece", "mce", "brier"}, sample.groups, seed, [&](metrics::Weights weights) {
        const metrics::Reliability found = metrics::reliability(held->probabilities, sample.diseased, weights);
        return std::vector{found.ece, found.mce, found.brier};
    });
    return estimates;
}

Table table_of(const std::string& title, const Estimates& estimates,
               const std::vector<std::pair<const char*, Column>>& columns) {
    Table table{title, {}, {{}}};
    for (const auto& [key, column] : columns) {
        if (estimates.find(key) == nullptr) continue;
        table.columns.push_back(column);
        table.rows.front().emplace_back(*estimates.find(key));
    }
    return table;
}

/// Whether the probability anywhere falls by more than a point as the score rises.
bool falls(const Series& curve) {
    double highest = 0;
    for (const double probability : curve.y) {
        if (probability < highest - 0.01) return true;
        highest = std::max(highest, probability);
    }
    return false;
}

void add_warnings(std::vector<std::string>& warnings, const Sample& sample, const Estimates& estimates,
                  const Series& curve) {
    const std::size_t fewest = std::min(sample.of_class(false).size(), sample.of_class(true).size());
    if (fewest < enough_of_each)
        warnings.push_back(
            fmt::format("one class has only {} scores, so the probabilities and the threshold are rough", fewest));
    if (estimates.find("auc")->value < 0.5)
        warnings.emplace_back("diseased eyes mostly score lower than healthy ones, but the threshold calls high scores "
                              "diseased; check the labels and the score's sign");
    else if (falls(curve))
        warnings.emplace_back("the curve is not monotone: in places a higher score gives a lower probability; the "
                              "calibrators platt and isotonic, and variant 1 of guess, always rise");
}

std::string finding(const Estimates& estimates, const calibration::Fitted& fitted, double prevalence) {
    std::string rule = fmt::format("From {} up, an eye counts as diseased.", fitted.threshold_in_words());
    if (estimates.find("sensitivity") == nullptr) return rule;
    return fmt::format(
        "{} Tried on eyes that played no part in choosing it, that threshold finds {} of the diseased and clears {} of "
        "the healthy. Where {} of eyes are diseased, it would refer {:.0f} in 1000.",
        rule, metrics::share_in_words(*estimates.find("sensitivity")), percent(estimates.find("specificity")->value),
        percent(prevalence), estimates.find("referrals_per_1000")->value);
}

void add_threshold(Summary& summary, const Estimates& estimates, const metrics::OperatingPoint& here, double prevalence,
                   double confidence) {
    Table table = table_of(
        "On scores held out of the fit", estimates,
        {{"sensitivity", {"Sensitivity", "percent"}},
         {"specificity", {"Specificity", "percent"}},
         {"ppv", {"PPV", "percent", "positive predictive value, the share of referred eyes that are diseased"}},
         {"npv", {"NPV", "percent", "negative predictive value, the share of cleared eyes that are healthy"}},
         {"referrals_per_1000", {"Referrals per 1000", "integer"}}});
    table.caption =
        fmt::format("The last three hold where {} of eyes are diseased. Below each figure is its 95% interval.",
                    percent(prevalence));
    summary.blocks.insert(
        summary.blocks.end(),
        {Heading{"The threshold"},
         Text{fmt::format("On all the scores together, the threshold has a sensitivity of {} and a specificity of {}. "
                          "With {:g}% confidence, its sensitivity on new patients like these is at least {}.",
                          percent(here.sensitivity), percent(here.specificity), 100 * confidence,
                          percent(summary.figures["assured_sensitivity"].number()))},
         table});
}

} // namespace

Summary report(Host host, const calibration::Fitted& fitted, const Sample& sample, const std::optional<HeldOut>& held,
               std::vector<std::string> warnings, double confidence, std::uint64_t seed) {
    const double prevalence = fitted.prevalence.value_or(fitted.diseased_share);
    const Estimates estimates = measure(sample, held, prevalence, seed);
    const Series curve = curve_of(host, fitted, sample);
    const metrics::Ranking ranking(sample.scores, sample.diseased);
    const metrics::OperatingPoint here = ranking.at_cut(fitted.threshold);
    const std::size_t diseased = sample.of_class(true).size();

    Summary summary{"Calibration",
                    Value::table({{"calibrator", fitted},
                                  {"assured_sensitivity", assured_sensitivity(sample, here.sensitivity, confidence)},
                                  {"prevalence", prevalence},
                                  {"diseased", diseased},
                                  {"monotone", !falls(curve)},
                                  {"in_sample", Value::table({{"sensitivity", here.sensitivity},
                                                              {"specificity", here.specificity}})}})};
    summary.figures.update(calibration::threshold_figures(fitted.threshold, fitted.of_classifier)).update(estimates);
    std::vector<Value>& blocks = summary.blocks;
    blocks.emplace_back(Text{finding(estimates, fitted, prevalence), "finding"});
    add_warnings(warnings, sample, estimates, curve);
    for (const std::string& warning : warnings) blocks.emplace_back(Text{warning, "warning"});

    const std::string about = fitted.fit.has("about") ? " (" + fitted.fit["about"].text() + ')' : "";
    blocks.insert(blocks.end(),
                  {Heading{"The probabilities"},
                   Text{fmt::format(R"(The calibrator "{}"{} was fitted to {} healthy and {} diseased scores.)",
                                    fitted.type, about, sample.size() - diseased, diseased),
                        "note"},
                   score_plot(host, fitted, sample), curve_plot(curve, fitted)});
    if (held)
        blocks.emplace_back(metrics::reliability_diagram(held->probabilities, sample.diseased, sample.groups,
                                                         "Held-out probability of disease", "Share diseased"));
    const std::vector<std::pair<const char*, Column>> quality{
        {"auc", {"AUC", "number", "the chance that a diseased eye scores above a healthy one"}},
        {"ece", {"ECE", "number", "the mean gap between a probability and how often it comes true"}},
        {"mce", {"MCE", "number", "the widest such gap"}},
        {"brier", {"Brier score", "number", "the probabilities' mean squared error"}}};
    blocks.emplace_back(table_of("On held-out scores, at this sample's share of disease", estimates, quality));
    add_threshold(summary, estimates, here, prevalence, confidence);

    summary.table = table_of("", estimates,
                             {{"sensitivity", {"Sensitivity", "percent"}},
                              {"specificity", {"Specificity", "percent"}},
                              quality[0],
                              quality[1]});
    summary.table.caption =
        fmt::format("Held out of the fit. The threshold is {:.7g}; the calibrator is in calibrator.json.",
                    summary.figures["threshold"].number());
    return summary;
}

} // namespace fovea::calibrate
