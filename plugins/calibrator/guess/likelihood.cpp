#include "likelihood.hpp"

#include <boost/math/tools/minima.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::guess {
namespace {

using Scores = std::span<const double>;

template <class Term> double mean_of(Scores scores, const Term& term) {
    double sum = 0;
    for (const double x : scores) sum += term(x);
    return sum / static_cast<double>(scores.size());
}

double likelihood(const Distribution& distribution, Scores scores) {
    const double mean = mean_of(scores, [&](double x) { return distribution.log_density(x); });
    return std::isfinite(mean) ? mean : -1e100;
}

/// The likeliest of `with_shape(shape)`. Beyond a shape of a million, rounding would decide.
template <class WithShape> Distribution best_shape(Scores scores, const WithShape& with_shape) {
    const auto loss = [&](double log_shape) { return -likelihood(with_shape(std::exp(log_shape)), scores); };
    return with_shape(std::exp(boost::math::tools::brent_find_minima(loss, std::log(1e-3), std::log(1e6), 24).first));
}

template <class Transform> Distribution by_moments(Family family, Scores scores, const Transform& transform) {
    const double mean = mean_of(scores, transform);
    return {family, mean, std::sqrt(mean_of(scores, [&](double x) { return std::pow(transform(x) - mean, 2); }))};
}

/// A logistic is a scale mixture of normals, so reweighted moments climb to its maximum (Dempster, Laird and Rubin).
Distribution logistic(Scores scores, const Distribution& normal) {
    Distribution fit{Family::logistic, normal.location, normal.scale};
    for (int round = 0; round < 500; ++round) {
        double weights = 0;
        double pull = 0;
        double spread = 0;
        for (const double x : scores) {
            const double z = (x - fit.location) / fit.scale;
            const double weight = z == 0 ? 0.5 : std::tanh(z / 2) / z;
            weights += weight;
            pull += weight * z;
            spread += weight * z * z;
        }
        const double growth = std::sqrt(spread / static_cast<double>(scores.size()));
        fit.location += fit.scale * pull / weights;
        fit.scale *= growth;
        if (std::abs(pull / weights) + std::abs(growth - 1) < 1e-10) break;
    }
    return fit;
}

} // namespace

Distribution likeliest(Scores scores) {
    const Distribution normal = by_moments(Family::normal, scores, std::identity());
    const double mean = normal.location;
    const double least = std::ranges::min(scores);
    const double greatest = std::ranges::max(scores);

    std::vector fits{normal, logistic(scores, normal),
                     best_shape(scores, [&](double shape) { return Distribution{Family::student, mean, 1, shape}; })};
    if (least >= 0) fits.push_back({Family::exponential, 0, mean});
    // A score of exactly 0 has no finite likelihood in the other three.
    if (least > 0) {
        fits.push_back(best_shape(scores, [&](double shape) {
            const double moment = mean_of(scores, [&](double x) { return std::pow(x / greatest, shape); });
            return Distribution{Family::weibull, 0, greatest * std::pow(moment, 1 / shape), shape};
        }));
        fits.push_back(
            best_shape(scores, [&](double shape) { return Distribution{Family::gamma, 0, mean / shape, shape}; }));
        fits.push_back(by_moments(Family::log_normal, scores, [](double x) { return std::log(x); }));
    }
    return std::ranges::max(fits, {}, [&](const Distribution& fit) { return likelihood(fit, scores); });
}

} // namespace fovea::guess
