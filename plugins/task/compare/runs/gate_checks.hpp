// The checks of the release gate. In doubt it fails: where an answer is missing or undecided, the baseline's counts
// as right and the model's as wrong. So no answer can turn a failure into a pass by going missing.
#pragma once

#include "numerics/metrics/noninferiority.hpp"
#include "runs/comparison.hpp"

namespace fovea::compare {

/// The sensitivity or the specificity of one pair in one case, over all the data sets. Of segmenters, it is the Dice as
/// taken, and under a perturbation the share of masks that hold.
struct Check {
    const std::pair<Side, Side>* pair;
    const ComparedCase* where;
    bool of_diseased;
    bool by_patient;
    bool of_masks = false;

    std::size_t in_doubt = 0; ///< answers, on either side
    double baseline_value = undefined;
    double value = undefined;
    metrics::NonInferiority found = {}; ///< it is `worse` only if it is so however the doubts fall
    double p = undefined;               ///< of the sign test over patients
    bool better = false;                ///< by more than chance, allowing for the number of checks

    std::string figure() const {
        if (of_masks) return where->perturbation.empty() ? "dice" : "accuracy";
        return of_diseased ? "sensitivity" : "specificity";
    }
};

/// A case that only the model met has nothing to be held against, and gets none.
std::vector<Check> checks_of(const Comparison& comparison, double tolerance);

} // namespace fovea::compare
