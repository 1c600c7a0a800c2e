#include "differences.hpp"

#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/tables.hpp"

#include <ranges>

namespace fovea::site {
namespace {

/// The mean and the variance of one trait.
std::pair<double, double> moments_of(const home::Photographs& photographs, std::size_t trait) {
    std::vector<double> values(photographs.size());
    std::ranges::transform(photographs.appearances, values.begin(),
                           [&](const home::Appearance& each) { return each[trait]; });
    const double mean = metrics::mean(values);
    for (double& value : values) value = (value - mean) * (value - mean);
    return {mean, metrics::mean(values)};
}

} // namespace

std::vector<std::string> differences_in_look(const home::Photographs& home, const home::Photographs& clinic) {
    if (clinic.size() == 0) return {};
    // In home's standard deviations: half of one, or three standard errors.
    const double least = std::max(
        0.5, 3 * std::sqrt(1 / metrics::effective_size(home.patients) + 1 / metrics::effective_size(clinic.patients)));
    std::multimap<double, std::string, std::greater<>> found;
    for (std::size_t i = 0; i < home::trait_count; ++i) {
        const home::Trait& trait = home::traits.at(i);
        if (trait.aspect == nullptr) continue;
        const auto [usual, variance] = moments_of(home, i);
        const double change = (moments_of(clinic, i).first - usual) / std::sqrt(variance + 0.02 * 0.02);
        if (std::abs(change) > least)
            found.emplace(std::abs(change),
                          fmt::format("{}: {}", trait.aspect, change < 0 ? trait.lower : trait.higher));
    }
    std::vector<std::string> words;
    std::ranges::copy(std::views::values(found), std::back_inserter(words));
    return words;
}

Value behaviour_of(const results::Rows& assessed, bool checked, std::uint64_t seed) {
    const results::Rows answered = assessed.with(results::Status::answered);
    Value figures = measure(answered, {"called_diseased"}, seed).set("images", assessed.size());
    const auto add = [&](const char* key, const blocks::Estimate& share) {
        figures.set(key, share.value)
            .set("intervals", Value(figures["intervals"]).set(key, Range{share.low, share.high}));
    };
    if (checked)
        add("rejected_share", results::estimate_in(measure(assessed, {"rejected_share"}, seed), "rejected_share"));
    std::vector<char> agree;
    for (const auto& [patient, own] : answered.by([](const results::Row& row) { return std::to_string(row.patient); }))
        if (own.size() > 1)
            agree.push_back(
                std::ranges::adjacent_find(own, std::not_equal_to(), &results::Row::predicted) == own.end() ? 1 : 0);
    if (!agree.empty()) add("agreement", metrics::share(agree, {}, seed));
    return figures;
}

std::vector<std::string> differences_in_behaviour(const Value& home, const Value& clinic) {
    std::vector<std::string> words;
    for (const auto& [key, name] : {std::pair{"rejected_share", "rejections"},
                                    {"called_diseased", "the share referred"},
                                    {"agreement", "the agreement of a patient's photographs"}}) {
        const blocks::Estimate there = results::estimate_in(home, key);
        const blocks::Estimate here = results::estimate_in(clinic, key);
        if (here.low > there.high || here.high < there.low)
            words.push_back(fmt::format("{}: {}, against {} at home", name, metrics::percent(here.value),
                                        metrics::percent(there.value)));
    }
    return words;
}

} // namespace fovea::site
