#include "numerics/metrics/wording.hpp"
#include "pairing.hpp"
#include "runs/sections.hpp"
#include "tasks/pipeline/names.hpp"

#include <cmath>

namespace fovea::compare {
namespace {

using metrics::percent;
using pipeline::counted;

/// The widest view that there is: of groups, over the most perturbations and images. Then the greatest difference.
const PairTest* leading_test(const Comparison& comparison, const std::vector<PairTest>& tests) {
    const auto rank = [&](const PairTest& test) {
        const auto& [first, second] = comparison.pairs()[test.pair];
        return std::tuple(!test.of_errors(), test.cases.front() > 0, first.models.size() + second.models.size(),
                          test.cases.size(), test.images, std::abs(test.shares.difference.value));
    };
    return tests.empty() ? nullptr : &*std::ranges::max_element(tests, {}, rank);
}

std::string name_of(const Side& side) {
    return fmt::format("{}“{}”", side.models.size() > 1 ? "the group " : "", side.name);
}

std::string chance(const PairTest& test) {
    return metrics::chance_in_words(test.p_holm);
}

std::string on_accuracy(const Comparison& comparison, const PairTest& test) {
    const auto& [first, second] = comparison.pairs()[test.pair];
    std::string where = fmt::format("On {} of {}", counted(test.images, "photograph"), comparison.data()[test.data]);
    if (test.cases.size() > 1)
        where += fmt::format(", averaged over the worst cases of {} perturbations", test.cases.size());
    else if (test.cases.front() > 0) where += ", at the worst case of " + test.where(comparison).title();
    if (test.shares.first_higher == test.shares.second_higher && std::abs(test.shares.difference.value) < 1e-9)
        return fmt::format("{}, {} and {} are both right for {}.", where, name_of(second), name_of(first),
                           percent(test.shares.first));
    return fmt::format("{}, {} is right for {} and {} for {}; the difference {}.", where, name_of(second),
                       percent(test.shares.second), name_of(first), percent(test.shares.first), chance(test));
}

std::string on_misses(const Comparison& comparison, const PairTest& test) {
    const auto& [first, second] = comparison.pairs()[test.pair];
    const metrics::PairedShares& shares = test.shares;
    const ComparedRun& entry = *comparison.cell(first.models.front(), test.data, 0).begin()->second.entry;
    const char* least = comparison.attacked() && entry.question().answers.size() > 2 ? "at least " : "";
    const std::string eyes = counted(test.images, "diseased eye");
    if (std::abs(shares.difference.value) < 1e-9)
        return fmt::format("Both call {}{} of the {} healthy.", least, percent(shares.first), eyes);
    std::string text = fmt::format("Of the {}, {} calls {}{} healthy and {} {}{}", eyes, name_of(second), least,
                                   percent(shares.second), name_of(first), least, percent(shares.first));
    const blocks::Estimate& reduction = shares.reduction;
    if (std::isnan(reduction.value)) return fmt::format("{}, which {}.", text, chance(test));
    const double sign = reduction.value > 0 ? 100 : -100;
    text += fmt::format(": {:.0f}% {} Type II errors", sign * reduction.value, sign > 0 ? "fewer" : "more");
    if (!std::isnan(reduction.low))
        text += fmt::format(" (95% interval: {:.0f}% to {:.0f}%)",
                            std::min(sign * reduction.low, sign * reduction.high) + 0.0,
                            std::max(sign * reduction.low, sign * reduction.high) + 0.0);
    return fmt::format("{}, which {}.", text, chance(test));
}

} // namespace

std::string finding_of(const Comparison& comparison, const std::vector<PairTest>& tests) {
    const PairTest* leading = leading_test(comparison, tests);
    if (leading == nullptr)
        return fmt::format("This sets {} on {} side by side. No difference is tested, since that needs two models "
                           "or groups that answered for the same photographs.",
                           counted(comparison.models().size(), "model"), counted(comparison.data().size(), "data set"));
    std::string text = on_accuracy(comparison, *leading);
    // Such a model is as robust as can be, and if it refers everyone it misses no disease.
    for (const Side* side : {&comparison.pairs()[leading->pair].second, &comparison.pairs()[leading->pair].first})
        for (const std::size_t model : side->models)
            if (const std::string flaw = comparison.indifference(model, leading->data); !flaw.empty())
                return fmt::format("{} But {}", text, flaw);
    for (const PairTest& test : tests)
        if (test.pair == leading->pair && test.data == leading->data && test.cases == leading->cases &&
            test.key == "type_ii_error")
            text += ' ' + on_misses(comparison, test);

    std::size_t made = 0;
    std::size_t clear = 0;
    for (const PairTest& test : tests) {
        if (test.key != leading->key || test.cases.size() > 1) continue;
        ++made;
        clear += test.p_holm < significance ? 1 : 0;
    }
    if (made < 2) return text;
    return text + fmt::format(" Taken one by one, {} of the {} differences in {} {} more than chance.",
                              clear == 0 ? "none" : std::to_string(clear), made,
                              leading->cases.front() > 0 ? "attacked accuracy" : "accuracy", clear > 1 ? "are" : "is");
}

} // namespace fovea::compare
