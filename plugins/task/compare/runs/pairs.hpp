#pragma once

#include "numerics/metrics/paired.hpp"
#include "runs/comparison.hpp"

namespace fovea::compare {

/// One of the comparison's pairs on one figure, over the images that all its models met.
struct PairTest {
    std::size_t pair = 0;
    std::size_t data = 0;
    std::vector<std::size_t> cases; ///< one, or all that the pair shares, for their mean
    std::string key;                ///< of a share
    std::size_t images = 0;
    bool clustered = false; ///< some patient has several of the images
    metrics::PairedShares shares = {};
    double p_holm = undefined;

    const results::Figure& figure() const { return *results::NamedFigure(key).figure; }
    bool of_errors() const { return figure().better == results::Better::lower; }
    ComparedCase where(const Comparison& comparison) const {
        return cases.size() == 1 ? comparison.cases()[cases.front()] : ComparedCase{"mean"};
    }
};

/// Holm's adjustment runs over them all.
std::vector<PairTest> test_pairs(const Comparison& comparison, std::uint64_t seed);

} // namespace fovea::compare
