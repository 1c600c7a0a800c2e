#include "shift.hpp"

#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/ranking.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <numeric>

namespace fovea::site {
namespace {

using home::Appearance;
using home::Photographs;
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// In standard deviations, and the share of a normal distribution that lies beyond.
constexpr double hazy_from = 1.5;
constexpr double hazy_at_home = 0.067;

/// Of the photographs at the places that `counts`; 0 if there are none.
Appearance mean_of(const Photographs& photographs, const std::function<bool(std::size_t)>& counts) {
    Appearance sum(home::trait_count);
    double count = 0;
    for (std::size_t i = 0; i < photographs.size(); ++i) {
        if (!counts(i)) continue;
        std::ranges::transform(sum, photographs.appearances[i], sum.begin(), std::plus());
        ++count;
    }
    for (double& value : sum) value /= std::max(count, 1.0);
    return sum;
}

Appearance minus(Appearance a, const Appearance& b) {
    std::ranges::transform(a, b, a.begin(), std::minus());
    return a;
}

double dot(const Appearance& a, const Appearance& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// From the nearest point between the means of home's healthy and diseased eyes.
double squared_distance(const Appearance& mean, const Photographs& home) {
    const Appearance healthy = mean_of(home, [&](std::size_t i) { return !home.diseased[i]; });
    const Appearance disease = minus(mean_of(home, [&](std::size_t i) { return home.diseased[i]; }), healthy);
    const Appearance apart = minus(mean, healthy);
    const double share = std::clamp(dot(apart, disease) / (dot(disease, disease) + 1e-12), 0.0, 1.0);
    return dot(apart, apart) - 2 * share * dot(apart, disease) + share * share * dot(disease, disease);
}

/// Of Fisher's discriminant, which in these coordinates is the line between the two means.
double separation(const Photographs& home, const Photographs& clinic) {
    const std::array folds{folds_of(home), folds_of(clinic)};
    std::vector<double> scores;
    std::vector<char> of_clinic;
    for (const int fold : std::set(folds[1].begin(), folds[1].end())) {
        const Appearance from = mean_of(home, [&](std::size_t i) { return folds[0][i] != fold; });
        const Appearance line = minus(mean_of(clinic, [&](std::size_t i) { return folds[1][i] != fold; }), from);
        for (std::size_t side = 0; const Photographs* each : {&home, &clinic}) {
            for (std::size_t i = 0; i < each->size(); ++i) {
                if (folds[side][i] != fold) continue;
                scores.push_back(dot(minus(each->appearances[i], from), line) / std::sqrt(dot(line, line) + 1e-12));
                of_clinic.push_back(static_cast<char>(side));
            }
            ++side;
        }
    }
    return metrics::Ranking(scores, of_clinic).areas().auc;
}

/// A binomial test. The photographs count for less as far as the hazy ones gather in some patients, as with cataracts.
double chance_of_haze(const std::vector<double>& hazy, const std::vector<int>& patients) {
    const double share = metrics::mean(hazy);
    std::map<int, double> counts;
    for (std::size_t i = 0; i < hazy.size(); ++i) counts[patients[i]] += hazy[i];
    double squares = 0;
    for (const auto& [patient, count] : counts) squares += count * count;
    const auto size = static_cast<double>(hazy.size());
    const double trials = share > 0 ? std::max(share * size * size / squares, metrics::effective_size(patients)) : size;
    return boost::math::ibeta(share * trials, (1 - share) * trials + 1, hazy_at_home, InDouble());
}

} // namespace

ShiftTest::ShiftTest(const Photographs& home) : familiarity_(home), home_(whitened(home)) {}

Photographs ShiftTest::whitened(Photographs photographs) const {
    for (Appearance& appearance : photographs.appearances) appearance = familiarity_.whitened(appearance);
    return photographs;
}

Shift ShiftTest::of(const Photographs& clinic) const {
    if (clinic.size() == 0) return {};
    const Photographs own = whitened(clinic);
    const double square = std::max(squared_distance(mean_of(own, [](std::size_t) { return true; }), home_), 0.0);
    const double by_chance = familiarity_.mean_square() *
                             (1 / metrics::effective_size(own.patients) + 1 / metrics::effective_size(home_.patients));
    const double half = familiarity_.degrees_of_freedom() / 2;
    std::vector<double> unfamiliar(clinic.size());
    std::vector<double> hazy(clinic.size());
    for (std::size_t i = 0; i < clinic.size(); ++i) {
        unfamiliar[i] = familiarity_.knows(clinic.appearances[i]) ? 0 : 1;
        hazy[i] = familiarity_.haze(clinic.appearances[i]) > hazy_from ? 1 : 0;
    }
    return {separation(home_, own),
            std::sqrt(std::max(square - by_chance, 0.0)),
            boost::math::gamma_q(half, half * square / by_chance, InDouble()),
            metrics::mean(unfamiliar),
            metrics::mean(hazy),
            chance_of_haze(hazy, clinic.patients)};
}

} // namespace fovea::site
