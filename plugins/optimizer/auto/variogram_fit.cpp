#include "variogram_fit.hpp"

namespace fovea::kriging {
namespace {

// The prior, on the logarithms. It says little about the lengths' mean, but holds them together: an axis that a few
// samples make look flat would otherwise be left unsearched. It expects ripples, which a few samples cannot rule out.
constexpr double usual_length = 0.7;
constexpr double variance_of_mean = 1.0 * 1.0;
constexpr double variance_about_mean = 0.5 * 0.5;
constexpr double usual_ripples = 0.15;
constexpr double variance_of_ripples = 1.0 * 1.0;

} // namespace

VariogramFit::VariogramFit(Eigen::Index dimensions)
    : logarithms_(Axes::Constant(dimensions + 1, std::log(usual_length))), steps_(Axes::Constant(dimensions + 1, 0.3)),
      last_gradient_(Axes::Zero(dimensions + 1)) {
    logarithms_[dimensions] = std::log(usual_ripples);
}

Variogram VariogramFit::variogram() const {
    const Eigen::Index dimensions = logarithms_.size() - 1;
    return {logarithms_.head(dimensions).exp(), std::exp(logarithms_[dimensions])};
}

void VariogramFit::adapt(const Process& process) {
    const Eigen::Index dimensions = logarithms_.size() - 1;
    const double mean = logarithms_.head(dimensions).mean();
    Axes gradient = process.likelihood_gradient();
    gradient.head(dimensions) -= (logarithms_.head(dimensions) - mean) / variance_about_mean +
                                 (mean - std::log(usual_length)) / variance_of_mean / static_cast<double>(dimensions);
    gradient[dimensions] -= (logarithms_[dimensions] - std::log(usual_ripples)) / variance_of_ripples;
    // New samples move the summit, so the steps never die away.
    steps_ = (gradient * last_gradient_ >= 0).select(steps_ * 1.2, steps_ * 0.5).max(0.05).min(0.5);
    logarithms_ += steps_ * gradient.sign();
    last_gradient_ = gradient;
}

} // namespace fovea::kriging
