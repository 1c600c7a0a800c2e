#include "kriging/lengths.hpp"

namespace fovea::kriging {
namespace {

// The prior, on the logarithms. It says little about their mean, but holds them together: an axis that a few samples
// make look flat would otherwise be left unsearched.
constexpr double usual_length = 0.5;
constexpr double variance_of_mean = 1.5 * 1.5;
constexpr double variance_about_mean = 0.5 * 0.5;

} // namespace

Lengths::Lengths(Eigen::Index dimensions)
    : logarithms_(Axes::Constant(dimensions, std::log(usual_length))), steps_(Axes::Constant(dimensions, 0.3)),
      last_gradient_(Axes::Zero(dimensions)) {}

void Lengths::adapt(const Process& process) {
    const double mean = logarithms_.mean();
    const Axes gradient = process.likelihood_gradient() - (logarithms_ - mean) / variance_about_mean -
                          (mean - std::log(usual_length)) / variance_of_mean / static_cast<double>(steps_.size());
    // New samples move the summit, so the steps never die away.
    steps_ = (gradient * last_gradient_ >= 0).select(steps_ * 1.2, steps_ * 0.5).max(0.05).min(0.5);
    logarithms_ += steps_ * gradient.sign();
    last_gradient_ = gradient;
}

} // namespace fovea::kriging
