#include "runs/release.hpp"

#include "numerics/metrics/wording.hpp"
#include "runs/gate_checks.hpp"
#include "tasks/pipeline/names.hpp"

#include <numeric>

namespace fovea::compare {
namespace {

std::string verdict_of(const Check& check) {
    if (check.found.shown) return "no worse";
    return check.found.worse ? "worse" : "not shown";
}

Value entry_of(const Check& check) {
    const blocks::Estimate& difference = check.found.difference;
    return Value::table({{"baseline", check.pair->first.name}, {"model", check.pair->second.name}})
        .update(check.where->keys())
        .update(Value::table({{"figure", check.figure()},
                              {"by", check.by_patient ? "patient" : "image"},
                              {"patients", check.found.patients},
                              {"baseline_value", check.baseline_value},
                              {"value", check.value},
                              {"difference", difference.value},
                              {"intervals", Value::table({{"difference", Range{difference.low, difference.high}}})},
                              {"in_doubt", check.in_doubt},
                              {"verdict", verdict_of(check)},
                              {"better", check.better},
                              {"patients_needed", check.found.patients_needed}}));
}

std::string points(double share) {
    return fmt::format("{:.3g}", 100 * share + 0.0);
}

/// Why a check fails, and what would mend that.
std::string failure_in_words(const Check& check) {
    const metrics::NonInferiority& found = check.found;
    const std::string kind = check.of_diseased ? "diseased " : "healthy ";
    const std::string patient = (check.of_masks ? "" : kind) + "patient";
    std::string text =
        fmt::format("{}{} ({})", check.figure(), check.by_patient ? " by patient" : "", check.where->title());
    if (found.patients == 0) text = fmt::format("There is no {}, so nothing is known of its {}.", patient, text);
    else
        text = fmt::format("Its {} goes from {} to {}: {} points (95% interval: {} to {}).", text,
                           metrics::percent(check.baseline_value), metrics::percent(check.value),
                           points(found.difference.value), points(found.difference.low), points(found.difference.high));
    if (check.in_doubt > 0)
        text += fmt::format(" That counts {} against it: rejected, skipped, missing, or left undecided by a search.",
                            pipeline::counted(check.in_doubt, "answer"));
    if (found.worse) return text;
    if (std::isnan(found.patients_needed))
        return text + " That is not within the tolerance, so more patients are unlikely to help.";
    return text + fmt::format(" There are too few {}s: {}, where about {:.0f} are needed.", patient, found.patients,
                              found.patients_needed);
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
    const auto best = std::ranges::find(checks, true, &Check::better);
    return fmt::format("{} within {}, in {}{}.{}",
                       checks.front().pair == checks.back().pair
                           ? fmt::format("“{}” is no worse than “{}”", model, baseline)
                           : "Each model is no worse than its baseline",
                       margin, worst.of_masks ? "Dice" : "sensitivity and in specificity",
                       checks.back().where->perturbation.empty() ? "" : ", as taken and under attack",
                       best == checks.end() ? ""
                                            : fmt::format(" “{}” is better in {} ({}).", best->pair->second.name,
                                                          best->figure(), best->where->title()));
}

} // namespace

void check_gateable(const std::vector<ComparedRun>& entries) {
    for (const ComparedRun& entry : entries) {
        if (entry.question().measures("score"))
            throw InputError(entry.folder +
                             " gives a number in a unit of its own, so task.tolerance, a share, cannot hold it\n"
                             "gate on `mae` or `worst_change` with a [[require]]");
        if (entry.question().measures("dice") && !entry.labelled())
            throw InputError(entry.folder + " has no true masks, so it has no Dice for task.tolerance to hold\n"
                                            "run it with data.masks");
        if (entry.question().measures("dice")) continue;
        if (!entry.question().decides)
            throw InputError(entry.folder + " has no threshold, so it has no sensitivity for task.tolerance to hold\n"
                                            "run it again with a fitted [calibrator]");
        if (!entry.question().knows_health())
            throw InputError(fmt::format("task.tolerance holds sensitivity and specificity, but {} does not say which "
                                         "answer is healthy\nadd decision.healthy to this config",
                                         entry.folder));
        if (!entry.labelled())
            throw InputError(entry.folder + " has no labels, so it has no sensitivity for task.tolerance to hold\n"
                                            "run it on labelled data");
    }
}

std::string add_release_gate(Summary& summary, const Comparison& comparison, double tolerance) {
    const std::vector<Check> checks = checks_of(comparison, tolerance);
    Value entries = Value::list();
    for (const Check& check : checks) entries.push(entry_of(check));
    const bool shown =
        !checks.empty() && std::ranges::all_of(checks, [](const Check& each) { return each.found.shown; });
    const bool better =
        shown && std::ranges::all_of(comparison.pairs(), [&](const auto& pair) {
            return std::ranges::any_of(checks, [&](const Check& each) { return each.pair == &pair && each.better; });
        });
    const std::string verdict = verdict_in_words(checks, tolerance);
    summary.require.push_back(Value::table({{"figure", "no_worse"}, {"min", 1}}));
    summary.figures.set("no_worse", shown ? 1 : 0)
        .set("better", better ? 1 : 0)
        .set("tolerance", tolerance)
        .set("release", verdict)
        .set("non_inferiority", entries);
    summary.blocks.insert(summary.blocks.end(),
                          {blocks::Heading{"The release gate"}, results::non_inferiority_table(entries, tolerance)});
    return verdict;
}

} // namespace fovea::compare
