#include "numerics/metrics/ranking.hpp"

#include <algorithm>
#include <numeric>

namespace fovea::metrics {

Ranking::Ranking(std::span<const double> scores, std::span<const char> positive) {
    entries_.reserve(scores.size());
    for (std::uint32_t i = 0; i < scores.size(); ++i) entries_.push_back({scores[i], i, positive[i] != 0});
    std::ranges::sort(entries_, std::greater(), &Entry::score);
}

template <class Visit> void Ranking::sweep(Weights weights, const Visit& visit) const {
    double positives = 0;
    double negatives = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        (entries_[i].positive ? positives : negatives) += weight_of(weights, entries_[i].image);
        if (i + 1 == entries_.size() || entries_[i + 1].score != entries_[i].score) visit(i, positives, negatives);
    }
}

Ranking::Areas Ranking::areas(Weights weights) const {
    double found = 0;
    double alarms = 0;
    double pairs = 0;
    double precisions = 0;
    sweep(weights, [&](std::size_t /*last*/, double positives, double negatives) {
        pairs += (negatives - alarms) * (positives + found) / 2;
        if (positives > found) precisions += (positives - found) * positives / (positives + negatives);
        found = positives;
        alarms = negatives;
    });
    return found > 0 && alarms > 0 ? Areas{pairs / (found * alarms), precisions / found} : Areas{};
}

std::vector<OperatingPoint> Ranking::operating_points() const {
    const auto all_positives = static_cast<double>(std::ranges::count(entries_, true, &Entry::positive));
    const double all_negatives = static_cast<double>(entries_.size()) - all_positives;
    std::vector<OperatingPoint> points;
    if (all_positives == 0 || all_negatives == 0) return points;
    sweep({}, [&](std::size_t last, double positives, double negatives) {
        const double score = entries_[last].score;
        const double below = entries_[std::min(last + 1, entries_.size() - 1)].score;
        points.push_back({std::midpoint(score, below), positives / all_positives, 1 - negatives / all_negatives});
    });
    return points;
}

OperatingPoint Ranking::at_cut(double cut) const {
    const auto share_right = [&](bool positive) {
        const auto is_right = [&](const Entry& entry) {
            return entry.positive == positive && (entry.score >= cut) == positive;
        };
        return static_cast<double>(std::ranges::count_if(entries_, is_right)) /
               static_cast<double>(std::ranges::count(entries_, positive, &Entry::positive));
    };
    return {cut, share_right(true), share_right(false)};
}

OperatingPoint Ranking::at_sensitivity(double wanted) const {
    for (const OperatingPoint& point : operating_points())
        if (point.sensitivity >= wanted) return point;
    return {};
}

OperatingPoint Ranking::most_informed() const {
    const std::vector<OperatingPoint> points = operating_points();
    if (points.empty()) return {};
    return std::ranges::max(points, {},
                            [](const OperatingPoint& point) { return point.sensitivity + point.specificity; });
}

blocks::Series Ranking::roc_curve(const std::string& name) const {
    blocks::Series curve{name, "line", {0}, {0}};
    for (const OperatingPoint& point : operating_points()) {
        curve.x.push_back(1 - point.specificity);
        curve.y.push_back(point.sensitivity);
    }
    return curve;
}

} // namespace fovea::metrics
