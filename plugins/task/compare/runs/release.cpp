#include "runs/release.hpp"

#include "numerics/metrics/wording.hpp"
#include "statistics/noninferiority.hpp"
#include "tasks/clinic/tables.hpp"

#include <numeric>

namespace fovea::compare {
namespace {

/// One figure of one pair in one case.
struct Check {
    const std::pair<Side, Side>* pair;
    const ComparedCase* where;
    bool of_diseased;
    bool by_patient;
    std::array<std::vector<double>, 2> hits = {}; ///< the baseline's and the model's
    metrics::NonInferiority found = {};

    std::string figure() const { return of_diseased ? "sensitivity" : "specificity"; }
    double share(std::size_t side) const {
        return std::reduce(hits.at(side).begin(), hits.at(side).end()) / static_cast<double>(hits.at(side).size());
    }
    std::string verdict() const {
        if (found.shown) return "no worse";
        return found.worse ? "worse" : "not shown";
    }
};

/// For each model of the pair, the baseline's first, the photographs of every data set that all of them met.
std::vector<std::vector<ImageResult>> shared_images(const Grid& grid, const std::pair<Side, Side>& pair,
                                                    std::size_t of_case) {
    std::vector<std::size_t> models = pair.first.models;
    models.insert(models.end(), pair.second.models.begin(), pair.second.models.end());
    std::vector<std::vector<ImageResult>> images(models.size());
    for (std::size_t data = 0; data < grid.data().size(); ++data)
        for (const auto& image : grid.cell(models.front(), data, of_case)) {
            const auto met = [&](std::size_t model) {
                const Cell& cell = grid.cell(model, data, of_case);
                return cell.contains(image.first) && comparable(image.second, cell.at(image.first));
            };
            if (!std::ranges::all_of(models, met)) continue;
            for (std::size_t i = 0; i < models.size(); ++i)
                images[i].push_back(grid.cell(models[i], data, of_case).at(image.first));
        }
    return images;
}

void measure_check(Check& check, const std::vector<std::vector<ImageResult>>& images, double tolerance) {
    const std::vector<int> patients = patients_of(images.front());
    const std::size_t baselines = check.pair->first.models.size();
    std::vector<int> counted;
    for (std::size_t model = 0; model < images.size(); ++model) {
        clinic::Referrals referrals;
        for (std::size_t i = 0; i < patients.size(); ++i) {
            referrals.push_back(images[model][i].referral(patients[i]));
            // The baseline's labels count for all, so that every model has the same patients on each side.
            referrals.back().diseased = images.front()[i].diseased();
        }
        if (check.by_patient) referrals = clinic::by_patient(referrals);
        std::erase_if(referrals, [&](const clinic::Referral& each) { return each.diseased != check.of_diseased; });
        std::vector<double>& hits = check.hits.at(model < baselines ? 0 : 1);
        hits.resize(referrals.size());
        counted.resize(referrals.size());
        const auto peers = static_cast<double>(model < baselines ? baselines : images.size() - baselines);
        for (std::size_t i = 0; i < referrals.size(); ++i) {
            const clinic::Referral& each = referrals[i];
            hits[i] += (each.referred != each.turnable) == each.diseased ? 1 / peers : 0;
            counted[i] = each.patient;
        }
    }
    check.found = metrics::non_inferiority(check.hits[0], check.hits[1], counted, tolerance);
}

/// A case that only the model met has nothing to be held against. One that only the baseline met fails.
std::vector<Check> checks_of(const Grid& grid, double tolerance) {
    std::vector<Check> checks;
    for (const auto& pair : grid.pairs())
        for (std::size_t of_case = 0; of_case < grid.cases().size(); ++of_case) {
            if (shared_images(grid, {pair.first, {}}, of_case).front().empty() && of_case > 0) continue;
            const std::vector<std::vector<ImageResult>> images = shared_images(grid, pair, of_case);
            const bool clustered = std::ranges::any_of(patients_of(images.front()),
                                                       [own = 0](int patient) mutable { return patient != own++; });
            for (const bool by_patient : {false, true})
                for (const bool of_diseased : {true, false})
                    if (clustered || !by_patient)
                        measure_check(
                            checks.emplace_back(Check{&pair, &grid.cases()[of_case], of_diseased, by_patient}), images,
                            tolerance);
        }
    return checks;
}

Value entry_of(const Check& check) {
    const blocks::Estimate& difference = check.found.difference;
    return Value::table({{"baseline", check.pair->first.name}, {"model", check.pair->second.name}})
        .update(check.where->keys())
        .update(Value::table({{"figure", check.figure()},
                              {"by", check.by_patient ? "patient" : "image"},
                              {"patients", check.found.patients},
                              {"baseline_value", check.share(0)},
                              {"value", check.share(1)},
                              {"difference", difference.value},
                              {"intervals", Value::table({{"difference", Range{difference.low, difference.high}}})},
                              {"verdict", check.verdict()},
                              {"patients_needed", check.found.patients_needed}}));
}

std::string points(double share) {
    return fmt::format("{:.3g}", 100 * share + 0.0);
}

/// Why a check fails, and what would mend that.
std::string failure_in_words(const Check& check) {
    const metrics::NonInferiority& found = check.found;
    const std::string kind = check.of_diseased ? "diseased" : "healthy";
    std::string text =
        fmt::format("{}{} ({})", check.figure(), check.by_patient ? " by patient" : "", check.where->title());
    if (found.patients == 0)
        text = fmt::format("The two share no {} patient, so nothing is known of its {}.", kind, text);
    else
        text = fmt::format("Its {} goes from {} to {}: {} points (95% interval: {} to {}).", text,
                           metrics::percent(check.share(0)), metrics::percent(check.share(1)),
                           points(found.difference.value), points(found.difference.low), points(found.difference.high));
    if (found.worse) return text;
    if (std::isnan(found.patients_needed))
        return text + " That is not within the tolerance, so more patients are unlikely to help.";
    return text + fmt::format(" There are too few {} patients: {}, where about {:.0f} are needed.", kind,
                              found.patients, found.patients_needed);
}

std::string verdict_in_words(const std::vector<Check>& checks, double tolerance) {
    if (checks.empty()) return "Nothing is shown to be no worse, since there is no model besides the baseline.";
    const Check& worst = *std::ranges::max_element(checks, {}, [](const Check& check) {
        const metrics::NonInferiority& found = check.found;
        const bool hopeless = std::isnan(found.patients_needed);
        return std::tuple(!found.shown, found.worse, hopeless,
                          hopeless ? -found.difference.value : found.patients_needed);
    });
    const std::string& baseline = worst.pair->first.name;
    const std::string& model = worst.pair->second.name;
    const std::string margin = points(tolerance) + " percentage points";
    if (worst.found.worse)
        return fmt::format("“{}” is worse than “{}” by more than {}. {}", model, baseline, margin,
                           failure_in_words(worst));
    if (!worst.found.shown)
        return fmt::format("“{}” is not shown to be no worse than “{}” within {}. {}", model, baseline, margin,
                           failure_in_words(worst));
    return fmt::format("{} within {}, in sensitivity and in specificity{}.",
                       checks.front().pair == checks.back().pair
                           ? fmt::format("“{}” is no worse than “{}”", model, baseline)
                           : "Each model is no worse than its baseline",
                       margin, checks.back().where->perturbation.empty() ? "" : ", as taken and under attack");
}

} // namespace

void check_gateable(const std::vector<ComparedRun>& entries) {
    for (const ComparedRun& entry : entries) {
        if (entry.answers.empty())
            throw InputError(entry.folder + " has no threshold, so it has no sensitivity for task.tolerance to hold\n"
                                            "run it again with a fitted [calibrator]");
        if (entry.healthy.empty())
            throw InputError(fmt::format("task.tolerance holds sensitivity and specificity, but {} does not say which "
                                         "answer is healthy\nadd decision.healthy to this config",
                                         entry.folder));
        if (entry.eyes.front().item.label.empty())
            throw InputError(entry.folder + " has no labels, so it has no sensitivity for task.tolerance to hold\n"
                                            "run it on labelled data");
    }
}

std::string add_release_gate(Summary& summary, const Grid& grid, double tolerance) {
    const std::vector<Check> checks = checks_of(grid, tolerance);
    Value entries = Value::list();
    for (const Check& check : checks) entries.push(entry_of(check));
    const bool shown =
        !checks.empty() && std::ranges::all_of(checks, [](const Check& each) { return each.found.shown; });
    const std::string verdict = verdict_in_words(checks, tolerance);
    summary.figures.set("no_worse", shown ? 1 : 0)
        .set("tolerance", tolerance)
        .set("release", verdict)
        .set("non_inferiority", entries);
    summary.blocks.insert(summary.blocks.end(),
                          {blocks::Heading{"The release gate"}, clinic::non_inferiority_table(entries, tolerance)});
    return verdict;
}

} // namespace fovea::compare
