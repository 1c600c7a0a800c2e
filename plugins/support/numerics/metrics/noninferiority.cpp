#include "numerics/metrics/noninferiority.hpp"

#include "numerics/metrics/bootstrap.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <map>

#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/paired.hpp"

#include <boost/math/tools/roots.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::metrics {
namespace {

/// The shares of pairs that only the first side hits, and only the second.
struct Discordance {
    double lost = 0;
    double gained = 0;

    /// Tango's statistic against this true difference, for one pair. It grows with the root of their number.
    double score(double difference) const {
        const double b = difference * (2 - gained + lost) - lost - gained;
        const double c = -lost * difference * (1 - difference);
        const double likeliest_lost = (std::sqrt(std::max(b * b - 8 * c, 0.0)) - b) / 4;
        const double variance = 2 * likeliest_lost + difference * (1 - difference);
        return (gained - lost - difference) / std::sqrt(std::max(variance, 1e-300));
    }

    /// The difference, between the one seen and `end`, whose statistic is `wanted`.
    double limit(double wanted, double end) const {
        const double seen = gained - lost;
        if (std::abs(end - seen) < 1e-9) return end;
        const auto [low, high] = boost::math::tools::bisect(
            [&](double difference) { return score(difference) - wanted; }, std::min(seen, end), std::max(seen, end),
            [](double a, double b) { return b - a < 1e-13; });
        return (low + high) / 2;
    }
};

} // namespace

NonInferiority non_inferiority(std::span<const double> first, std::span<const double> second,
                               std::span<const int> groups, double tolerance) {
    const std::vector<double> changes = changes_by_group(first, second, groups);
    const auto images = static_cast<double>(first.size());
    NonInferiority found{.patients = changes.size()};
    Discordance shares;
    double squares = 0;
    for (const double change : changes) {
        (change < 0 ? shares.lost : shares.gained) += std::abs(change) / images;
        squares += change * change;
    }
    if (changes.empty()) {
        found.patients_needed = std::ceil(std::pow(z95 / shares.score(-tolerance), 2));
        return found;
    }

    double size = groups.empty() ? images : effective_size(groups);
    // It is smaller still if the patients who differ are those with most images.
    if (squares > 0) size = std::min(size, images * images * (shares.lost + shares.gained) / squares);
    const double critical = z95 / std::sqrt(size);
    found.difference = {shares.gained - shares.lost, shares.limit(critical, -1), shares.limit(-critical, 1)};
    found.shown = found.difference.low > -tolerance;
    found.worse = found.difference.high < -tolerance;
    if (found.difference.value > 1e-9 - tolerance)
        found.patients_needed =
            std::ceil(static_cast<double>(found.patients) * std::pow(critical / shares.score(-tolerance), 2));
    return found;
}

NonInferiority non_inferiority_of_means(std::span<const double> first, std::span<const double> second,
                                        std::span<const int> groups, double tolerance) {
    const double difference = mean(second) - mean(first);
    std::map<int, double> residuals;
    for (std::size_t i = 0; i < first.size(); ++i) residuals[groups[i]] += second[i] - first[i] - difference;
    NonInferiority found{{difference}, residuals.size()};
    if (found.patients < 2) return found;
    const auto patients = static_cast<double>(found.patients);
    double squares = 0;
    for (const auto& [patient, residual] : residuals) squares += residual * residual;
    const double reach = boost::math::quantile(boost::math::students_t(patients - 1), 0.975) *
                         std::sqrt(squares * patients / (patients - 1)) / static_cast<double>(first.size());
    found.difference = {difference, difference - reach, difference + reach};
    found.shown = found.difference.low > -tolerance;
    found.worse = found.difference.high < -tolerance;
    if (difference > -tolerance)
        found.patients_needed = std::ceil(patients * std::pow(reach / (difference + tolerance), 2));
    return found;
}

} // namespace fovea::metrics
