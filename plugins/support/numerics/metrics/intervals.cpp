#include "numerics/metrics/intervals.hpp"

#include <fovea/random.hpp>

#include <boost/math/special_functions/beta.hpp>

#include <algorithm>
#include <unordered_map>

namespace fovea::metrics {
namespace {

constexpr int resamples = 1000;
/// With more groups than this, the resampled variance has reached its closed form.
constexpr std::size_t most_resampled_groups = 500;

struct Tally {
    double hits = 0;
    double size = 0;
};

std::vector<Tally> tally_groups(std::span<const char> hits, std::span<const int> groups) {
    if (groups.size() != hits.size()) throw Error("a share needs one group for each image, or none");
    std::vector<Tally> tallies;
    std::unordered_map<int, std::size_t> places(groups.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const auto [place, added] = places.try_emplace(groups[i], tallies.size());
        if (added) tallies.emplace_back();
        tallies[place->second].hits += hits[i] != 0 ? 1 : 0;
        tallies[place->second].size += 1;
    }
    return tallies;
}

double resampled_variance(const std::vector<Tally>& tallies, double share, std::uint64_t seed) {
    Random random(seed);
    double squares = 0;
    for (int round = 0; round < resamples; ++round) {
        Tally sum;
        for (std::size_t i = 0; i < tallies.size(); ++i) {
            const Tally& drawn = tallies[random.below(tallies.size())];
            sum.hits += drawn.hits;
            sum.size += drawn.size;
        }
        squares += std::pow(sum.hits / sum.size - share, 2);
    }
    return squares / resamples;
}

/// The variance of a ratio estimator (Cochran, Sampling Techniques, section 3.12).
double limit_variance(const std::vector<Tally>& tallies, double share, double size) {
    double squares = 0;
    for (const Tally& tally : tallies) squares += std::pow(tally.hits - share * tally.size, 2);
    return squares / (size * size);
}

} // namespace

blocks::Estimate wilson(double share, double size) {
    if (!(size > 0)) return {};
    const double pull = z95 * z95 / size;
    const double centre = (share + pull / 2) / (1 + pull);
    const double half = z95 * std::sqrt((share * (1 - share) + pull / 4) / size) / (1 + pull);
    return {share, share > 0 ? centre - half : 0, share < 1 ? centre + half : 1};
}

blocks::Estimate share(std::span<const char> hits, std::span<const int> groups, std::uint64_t seed) {
    if (hits.empty()) return {};
    const auto size = static_cast<double>(hits.size());
    const double value = (size - static_cast<double>(std::ranges::count(hits, 0))) / size;
    if (groups.empty()) return wilson(value, size);
    const std::vector<Tally> tallies = tally_groups(hits, groups);
    if (tallies.size() == hits.size()) return wilson(value, size);

    const double variance = tallies.size() > most_resampled_groups ? limit_variance(tallies, value, size)
                                                                   : resampled_variance(tallies, value, seed);
    if (variance < 1e-20) return wilson(value, static_cast<double>(tallies.size()));
    return wilson(value, std::min(value * (1 - value) / variance, size));
}

Range ratio_interval(const blocks::Estimate& a, const blocks::Estimate& b) {
    const auto least = [](const blocks::Estimate& top, const blocks::Estimate& bottom) {
        const double product = top.value * bottom.value;
        const double above = top.low * (2 * top.value - top.low);
        const double below = bottom.high * (2 * bottom.value - bottom.high);
        return above > 0 ? above / (product + std::sqrt(std::max(product * product - above * below, 0.0))) : 0;
    };
    const double inverse = least(b, a);
    return {least(a, b), inverse > 0 ? 1 / inverse : std::numeric_limits<double>::infinity()};
}

double clopper_pearson_upper(double failures, double trials, double alpha) {
    if (failures >= trials) return 1;
    const auto in_double = boost::math::policies::make_policy(boost::math::policies::promote_double<false>());
    return boost::math::ibetac_inv(failures + 1, trials - failures, alpha, in_double);
}

double effective_size(std::span<const int> groups) {
    double squares = 0;
    for (const Tally& tally : tally_groups(std::vector<char>(groups.size()), groups))
        squares += tally.size * tally.size;
    return groups.empty() ? 0 : std::pow(static_cast<double>(groups.size()), 2) / squares;
}

} // namespace fovea::metrics
