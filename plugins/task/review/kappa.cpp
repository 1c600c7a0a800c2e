#include "kappa.hpp"

#include <numeric>

namespace fovea::review {

RaterAgreement fleiss_kappa(const std::vector<std::vector<int>>& counts, metrics::Weights weights) {
    double subjects = 0;
    double agreeing = 0;
    std::vector<double> shares(counts.empty() ? 0 : counts.front().size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const double raters = std::reduce(counts[i].begin(), counts[i].end());
        if (raters < 2) continue;
        const double weight = metrics::weight_of(weights, i);
        subjects += weight;
        for (std::size_t j = 0; j < shares.size(); ++j) {
            shares[j] += weight * counts[i][j] / raters;
            agreeing += weight * counts[i][j] * (counts[i][j] - 1) / (raters * (raters - 1));
        }
    }
    if (subjects == 0) return {};
    const double observed = agreeing / subjects;
    const double by_chance =
        std::inner_product(shares.begin(), shares.end(), shares.begin(), 0.0) / subjects / subjects;
    return {observed, by_chance < 1 - 1e-12 ? (observed - by_chance) / (1 - by_chance) : undefined};
}

} // namespace fovea::review
