// Whether two models differ by more than chance, when both met the same images or the same folds.
#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

struct TTest {
    blocks::Estimate mean;
    double deviation = undefined; ///< the sample's standard deviation
    double t = undefined;
    double p = undefined; ///< two-sided
};

/// Student's test of a mean against 0; given differences, it is the paired test. Folds share most of their training
/// images, so their figures vary less than independent ones would. A `test_to_train` above 0, the ratio of the two
/// parts' sizes, corrects for that (Nadeau and Bengio, 2003).
///
/// Values that do not vary get no interval, and no p unless they are 0: the formula would claim certainty.
TTest t_test(std::span<const double> values, double test_to_train = 0);

/// McNemar's (1947) exact two-sided p, from the numbers of images on which only the one model, or only the other, hit.
double mcnemar(std::size_t only_first, std::size_t only_second);

/// Holm's (1979) adjustment for having made all these tests. An undefined p stays so, and counts as no test.
std::vector<double> holm(std::span<const double> p);

/// For each group, the sum of second - first over its images. Without `groups`, each image is one.
std::vector<double> changes_by_group(std::span<const double> first, std::span<const double> second,
                                     std::span<const int> groups);

struct PairedShares {
    double first = undefined;
    double second = undefined;
    blocks::Estimate difference = {}; ///< second - first
    blocks::Estimate reduction = {};  ///< 1 - second / first
    std::size_t first_higher = 0;     ///< images
    std::size_t second_higher = 0;
    std::size_t groups_first_higher = 0;
    std::size_t groups_second_higher = 0;
    double p = undefined;
};

/// Each image has 0 or 1 on either side, or a mean of several; `p` is the sign test's over the `groups`, which for
/// single images with 0 and 1 is McNemar's. The difference has the interval of `non_inferiority`, and the
/// reduction that of `bootstrap`.
PairedShares paired_shares(std::span<const double> first, std::span<const double> second, std::span<const int> groups,
                           std::uint64_t seed);

} // namespace fovea::metrics
