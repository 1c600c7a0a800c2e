#include "distribution.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <array>
#include <numbers>

namespace fovea::guess {
namespace {

using std::numbers::pi;
namespace policies = boost::math::policies;
using InDouble = policies::policy<policies::promote_double<false>, policies::overflow_error<policies::ignore_error>>;

constexpr std::array<std::string_view, 7> names{"normal",  "logistic", "t",         "exponential",
                                                "weibull", "gamma",    "log-normal"};

double log_gamma(double x) {
    return boost::math::lgamma(x, InDouble());
}

bool is_positive(Family family) {
    return family >= Family::exponential;
}

double standardised(const Distribution& d, double x) {
    return ((d.family == Family::log_normal ? std::log(x) : x) - d.location) / d.scale;
}

double tail(const Distribution& d, double x, bool upper) {
    if (is_positive(d.family) && x <= 0) return upper ? 1 : 0;
    const double z = standardised(d, x);
    const double outward = upper ? z : -z;
    if (std::isinf(z)) return outward > 0 ? 0 : 1;
    switch (d.family) {
    case Family::normal:
    case Family::log_normal: return std::erfc(outward / std::numbers::sqrt2) / 2;
    case Family::logistic: return 1 / (1 + std::exp(outward));
    case Family::student: {
        const double beyond = boost::math::ibeta(d.shape / 2, 0.5, d.shape / (d.shape + z * z), InDouble()) / 2;
        return outward > 0 ? beyond : 1 - beyond;
    }
    case Family::exponential:
    case Family::weibull: return upper ? std::exp(-std::pow(z, d.shape)) : -std::expm1(-std::pow(z, d.shape));
    case Family::gamma:
        return upper ? boost::math::gamma_q(d.shape, z, InDouble()) : boost::math::gamma_p(d.shape, z, InDouble());
    }
    return undefined;
}

} // namespace

double Distribution::log_density(double x) const {
    if (is_positive(family) && (x < 0 || (x == 0 && family != Family::exponential))) return -infinity;
    const double z = standardised(*this, x);
    const double unit = std::log(scale);
    switch (family) {
    case Family::normal: return -(z * z + std::log(2 * pi)) / 2 - unit;
    case Family::log_normal: return -(z * z + std::log(2 * pi)) / 2 - unit - std::log(x);
    case Family::logistic: return -std::abs(z) - 2 * std::log1p(std::exp(-std::abs(z))) - unit;
    case Family::student:
        return log_gamma((shape + 1) / 2) - log_gamma(shape / 2) - std::log(shape * pi) / 2 -
               (shape + 1) / 2 * std::log1p(z * z / shape) - unit;
    case Family::exponential: return -z - unit;
    case Family::weibull: return std::log(shape) + (shape - 1) * std::log(z) - std::pow(z, shape) - unit;
    case Family::gamma: return (shape - 1) * std::log(z) - z - log_gamma(shape) - unit;
    }
    return undefined;
}

double Distribution::log_tail(double x, bool upper) const {
    const double probability = tail(*this, x, upper);
    if (probability > 1e-290) return std::log(probability);
    // So far out, the tail is the density over the rate at which its logarithm falls (Mills's ratio).
    const double step = 1e-6 * std::abs(is_positive(family) ? x : x - location);
    const double rate = std::abs(log_density(x + step) - log_density(x - step)) / (2 * step);
    return std::isfinite(rate) ? log_density(x) - std::log(rate) : -infinity;
}

std::string Distribution::name() const {
    return std::string(names.at(static_cast<std::size_t>(family)));
}

Value Distribution::to_value() const {
    Value value = Value::table({{"distribution", name()}});
    if (!is_positive(family) || family == Family::log_normal) value.set("location", location);
    value.set("scale", scale);
    if (family == Family::student || family == Family::weibull || family == Family::gamma) value.set("shape", shape);
    return value;
}

Distribution Distribution::from_value(const Value& value) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, value["distribution"].text()) - names.begin());
    if (index == names.size()) throw InputError("there is no distribution \"" + value["distribution"].text() + '"');
    const Distribution read{static_cast<Family>(index), value["location"].value_or(0.0), value["scale"].number(),
                            value["shape"].value_or(1.0)};
    if (!(read.scale > 0) || !(read.shape > 0)) throw InputError("a distribution's scale and shape must be above 0");
    return read;
}

} // namespace fovea::guess
