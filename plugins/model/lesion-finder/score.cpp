#include "score.hpp"

#include "views.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fovea::lesion_finder {
namespace {

/// Bright spots weigh less, since reflections and drusen put them in healthy eyes too.
constexpr double weight_of_dark = 2.0 / 3;

Score sum_of(const std::vector<Score>& terms) {
    Score sum{0, std::ranges::max(terms, {}, &Score::value).reason};
    for (const Score& term : terms) sum.value += term.value;
    return sum;
}

} // namespace

double surprisal(double deviations) {
    const double log_odds = deviations * std::numbers::pi * std::numbers::inv_sqrt3;
    return std::max(log_odds, 0.0) + std::log1p(std::exp(-std::abs(log_odds)));
}

Score score_of(const Fit& fit, const at::Tensor& patches, const at::Tensor& views, const Weights& weights) {
    const at::Tensor own = fit.evidence(patches).sub(fit.levels[0]).div(fit.levels[1]);
    const double like_known = fit.likeness_to_known(patches);
    if (!fit.regions)
        return sum_of({{own[0].item<double>(), "lesions"},
                       {weights.whole_eye * own[1].item<double>(), "whole eye"},
                       {weights.known_disease * std::max(0.0, like_known), "known disease"}});

    const auto term = [](double weight, const at::Tensor& deviations, std::string_view reason) {
        return Score{weight * surprisal(deviations.item<double>()), reason};
    };
    const at::Tensor regions = fit.regions->deviations(views);
    return sum_of({term(weight_of_dark, own[0], "dark lesions"),
                   term(1 - weight_of_dark, own[1], "bright lesions"),
                   term(weights.whole_eye, regions[view::whole_eye], "whole eye"),
                   term(weights.regions, regions[view::optic_disc], "optic disc"),
                   term(weights.regions, regions[view::macula], "macula"),
                   term(weights.regions, regions[view::drawn_cup], "large cup"),
                   {weights.known_disease * surprisal(like_known), "known disease"}});
}

} // namespace fovea::lesion_finder
