#include "numerics/metrics/agreement.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::metrics {
namespace {

/// The margins and the diagonal of the confusion matrix, for one class.
struct Counts {
    double actual = 0;
    double answered = 0;
    double hits = 0;
};

/// Gorodkin's (2004) form for several classes.
double matthews(const std::vector<Counts>& classes, double total, double hits) {
    double chance = 0;
    double actual_spread = total * total;
    double answered_spread = total * total;
    for (const Counts& each : classes) {
        chance += each.actual * each.answered;
        actual_spread -= each.actual * each.actual;
        answered_spread -= each.answered * each.answered;
    }
    const double spread = actual_spread * answered_spread;
    return spread > 0 ? (hits * total - chance) / std::sqrt(spread) : 0;
}

/// The sum of (truth - answer)^2 that chance would give.
double chance_disagreement(const std::vector<Counts>& classes, double total) {
    double squares = 0;
    double actual = 0;
    double answered = 0;
    for (std::size_t k = 0; k < classes.size(); ++k) {
        squares += (classes[k].actual + classes[k].answered) * k * k;
        actual += classes[k].actual * k;
        answered += classes[k].answered * k;
    }
    return squares - 2 * actual * answered / total;
}

} // namespace

Agreement agreement(std::span<const int> truth, std::span<const int> answers, Weights weights) {
    if (truth.empty()) return {};
    std::vector<Counts> classes(std::max(std::ranges::max(truth), std::ranges::max(answers)) + 1);
    double total = 0;
    double disagreement = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) {
        const double weight = weight_of(weights, i);
        classes[truth[i]].actual += weight;
        classes[answers[i]].answered += weight;
        if (truth[i] == answers[i]) classes[truth[i]].hits += weight;
        disagreement += weight * (truth[i] - answers[i]) * (truth[i] - answers[i]);
        total += weight;
    }

    double hits = 0;
    double f1_sum = 0;
    double f1_weighted_sum = 0;
    int occurring = 0;
    for (const Counts& each : classes) {
        if (each.actual + each.answered == 0) continue;
        const double f1 = 2 * each.hits / (each.actual + each.answered);
        hits += each.hits;
        f1_sum += f1;
        f1_weighted_sum += f1 * each.actual;
        ++occurring;
    }
    return {hits / total, f1_weighted_sum / total, f1_sum / occurring, matthews(classes, total, hits),
            occurring > 1 ? 1 - disagreement / chance_disagreement(classes, total) : undefined};
}

} // namespace fovea::metrics
