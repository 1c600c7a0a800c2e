#include "report.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "numerics/metrics/wording.hpp"
#include "plots.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/tables.hpp"

#include <fovea/random.hpp>

namespace fovea::calibrate {
namespace {

using namespace blocks;
using metrics::percent;
using results::add;

constexpr std::size_t enough_of_each = 30;

/// With nothing `held` out, the scores are only ranked.
results::AnswerTable answers_of(const Sample& sample, const std::optional<HeldOut>& held, double prevalence) {
    results::AnswerTable table{{.answers = {"healthy", "diseased"},
                                .healthy = {true, false},
                                .grades = {0, 1},
                                .decides = held.has_value(),
                                .ranks = true,
                                .has_probabilities = held.has_value(),
                                .prevalence = prevalence}};
    for (std::size_t i = 0; i < sample.size(); ++i) {
        const int truth = sample.diseased[i] != 0 ? 1 : 0;
        const int predicted = held && held->flagged[i] != 0 ? 1 : 0;
        table.answers.push_back({.patient = sample.groups[i],
                                 .truth = truth,
                                 .predicted = predicted,
                                 .right = predicted == truth,
                                 .suspicion = sample.scores[i],
                                 .probability = held ? held->probabilities[i] : undefined});
    }
    return table;
}

Table table_of(const Value& figures, const results::Keys& keys, const std::string& title,
               const std::string& caption = "") {
    results::FigureTable table({});
    table.add({}, figures);
    return table.of(keys, title, caption);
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

/// The 95th percentile of the expected calibration error, if each eye were diseased with just its probability. A
/// patient's eyes share one draw, as they mostly share their health.
double error_by_chance(const std::vector<double>& probabilities, const std::vector<int>& groups, std::uint64_t seed) {
    constexpr std::size_t rounds = 1000;
    Random random(seed);
    std::map<int, double> draws;
    for (const int group : groups) draws[group] = 0;
    std::vector<char> diseased(groups.size());
    std::vector<double> errors(rounds);
    for (double& error : errors) {
        for (auto& [group, draw] : draws) draw = random.uniform();
        for (std::size_t i = 0; i < groups.size(); ++i) diseased[i] = draws.at(groups[i]) < probabilities[i] ? 1 : 0;
        error = metrics::Reliability(probabilities, diseased, groups).expected_error().value;
    }
    return metrics::quantile(errors, 0.95);
}

Text beside_chance(double error, double by_chance) {
    return {fmt::format("The calibration error is {:.3f}. Perfectly calibrated probabilities give up to {:.3f} in 95% "
                        "of samples of this size, so {}",
                        error, by_chance,
                        error <= by_chance
                            ? "chance can explain it."
                            : "these are off; try another calibrator, or fit it to patients like these."),
            "note"};
}

void add_warnings(std::vector<std::string>& warnings, const Sample& sample, const Value& figures, const Series& curve) {
    const std::size_t fewest = std::min(sample.of_class(false).size(), sample.of_class(true).size());
    if (fewest < enough_of_each)
        warnings.push_back(
            fmt::format("one class has only {} scores, so the probabilities and the threshold are rough", fewest));
    if (figures["auc"].number() < 0.5)
        warnings.emplace_back("diseased eyes mostly score lower than healthy ones, but the threshold calls high scores "
                              "diseased; check the labels and the score's sign");
    else if (falls(curve))
        warnings.emplace_back("the curve is not monotone: in places a higher score gives a lower probability; the "
                              "calibrators platt and isotonic, and variant 1 of guess, always rise");
}

std::string finding(const Value& figures, const calibration::Fitted& fitted, double prevalence) {
    std::string rule = fmt::format("From {} up, an eye counts as diseased.", fitted.threshold_in_words());
    if (!figures.has("sensitivity")) return rule;
    return fmt::format(
        "{} Tried on eyes that played no part in choosing it, that threshold finds {} of the diseased and clears {} of "
        "the healthy. Where {} of eyes are diseased, it would refer {:.0f} in 1000.",
        rule, results::in_words(figures, "sensitivity"), percent(figures["specificity"].number()), percent(prevalence),
        figures["referrals_per_1000"].number());
}

void add_threshold(Summary& summary, const metrics::OperatingPoint& here, double confidence) {
    Table table = results::referral_table(summary.figures);
    table.title = "On scores held out of the fit";
    add(summary,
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
    const results::AnswerTable answers = answers_of(sample, held, prevalence);
    const results::Rows rows = results::Rows::of(answers);
    const Value figures = measure(rows, results::usual_keys({"mce"}), seed);
    const Series curve = curve_of(host, fitted, sample);
    const metrics::OperatingPoint here = ranking_of(rows).at_cut(fitted.threshold);
    const std::size_t diseased = sample.of_class(true).size();

    Summary summary{"Calibration",
                    Value::table({{"calibrator", fitted},
                                  {"assured_sensitivity", assured_sensitivity(sample, here.sensitivity, confidence)},
                                  {"prevalence", prevalence},
                                  {"diseased", diseased},
                                  {"monotone", !falls(curve)},
                                  {"in_sample", Value::table({{"sensitivity", here.sensitivity},
                                                              {"specificity", here.specificity}})}})};
    summary.figures.update(calibration::threshold_figures(fitted.threshold, fitted.of_classifier)).update(figures);
    std::vector<Value>& blocks = summary.blocks;
    blocks.emplace_back(Text{finding(figures, fitted, prevalence), "finding"});
    add_warnings(warnings, sample, figures, curve);
    for (const std::string& warning : warnings) blocks.emplace_back(Text{warning, "warning"});

    const std::string about = fitted.fit.has("about") ? " (" + fitted.fit["about"].text() + ')' : "";
    blocks.insert(blocks.end(),
                  {Heading{"The probabilities"},
                   Text{fmt::format(R"(The calibrator "{}"{} was fitted to {} healthy and {} diseased scores.)",
                                    fitted.type, about, sample.size() - diseased, diseased),
                        "note"},
                   score_plot(host, fitted, sample), curve_plot(curve, fitted)});
    if (held) {
        const double by_chance = error_by_chance(held->probabilities, sample.groups, seed);
        summary.figures.set("ece_by_chance", by_chance);
        add(summary, {reliability_of(rows).diagram("Held-out probability of disease", "Share diseased"),
                      beside_chance(figures["ece"].number(), by_chance)});
    }
    add(summary,
        {table_of(figures, {"auc", "ece", "mce", "brier"}, "On held-out scores, at this sample's share of disease")});
    add_threshold(summary, here, confidence);
    summary.table =
        table_of(figures, {"sensitivity", "specificity", "auc", "ece"}, "",
                 fmt::format("Held out of the fit. The threshold is {:.7g}; the calibrator is in calibrator.json.",
                             summary.figures["threshold"].number()));
    return summary;
}

} // namespace fovea::calibrate
