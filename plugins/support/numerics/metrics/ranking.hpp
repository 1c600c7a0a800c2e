#pragma once

#include "numerics/metrics/bootstrap.hpp"

namespace fovea::metrics {

/// What comes of calling every score from `cut` up positive.
struct OperatingPoint {
    double cut = undefined; ///< halfway between two scores, so that rounding moves neither across it
    double sensitivity = undefined;
    double specificity = undefined;
};

/// How well scores put the positive images first. It sorts once, so that a resample costs one pass.
class Ranking {
public:
    Ranking(std::span<const double> scores, std::span<const char> positive);

    struct Areas {
        double auc = undefined;               ///< a tie counts half; undefined unless both kinds occur
        double average_precision = undefined; ///< not interpolated; undefined unless both kinds occur
    };
    Areas areas(Weights weights = {}) const;

    /// One for each distinct score, from the highest down. Empty unless both kinds occur.
    std::vector<OperatingPoint> operating_points() const;
    OperatingPoint at_cut(double cut) const;
    /// The highest cut with at least this sensitivity.
    OperatingPoint at_sensitivity(double wanted) const;
    /// The cut with the greatest sum of sensitivity and specificity (Youden, 1950).
    OperatingPoint most_informed() const;

    blocks::Series roc_curve(const std::string& name) const;

private:
    struct Entry {
        double score;
        std::uint32_t image;
        bool positive;
    };

    /// Calls visit(last, positives, negatives) after each run of equal scores, with the counts so far.
    template <class Visit> void sweep(Weights weights, const Visit& visit) const;

    std::vector<Entry> entries_; ///< from the highest score down
};

} // namespace fovea::metrics
