// How sure a share is. `groups` gives each image's patient as any id, or is empty if each image stands alone.
#pragma once

#include <fovea/blocks.hpp>

#include <span>

namespace fovea::metrics {

/// The normal quantile of a two-sided 95% interval.
inline constexpr double z95 = 1.959963984540054;

inline void add_point(blocks::Series& series, double x, const blocks::Estimate& y) {
    series.x.push_back(x);
    series.y.push_back(y.value);
    series.low.push_back(y.low);
    series.high.push_back(y.high);
}

/// Wilson's (1927) 95% score interval for a share seen in `size` independent trials.
blocks::Estimate wilson(double share, double size);

/// The share of non-zero `hits` with its 95% interval; all undefined if there are none.
///
/// A patient's two eyes tell less than two patients' do. So the interval is Wilson's at the effective sample size
/// (Korn and Graubard, 1998): the number of independent images whose share would vary as much as this one does when
/// whole groups are resampled. Where nothing varies, as at 0% or 100%, each group counts once.
blocks::Estimate share(std::span<const char> hits, std::span<const int> groups, std::uint64_t seed);

/// The 95% interval of a / b, from those of two independent shares (Donner and Zou, 2012). It may reach infinity.
Range ratio_interval(const blocks::Estimate& a, const blocks::Estimate& b);

/// The rate of failure that is not exceeded with confidence 1 - alpha (Clopper and Pearson, 1934; one-sided).
/// The counts need not be whole.
double clopper_pearson_upper(double failures, double trials, double alpha);

/// How many independent images these are worth if a patient's images always agree (Kish, 1965): the number of
/// patients, or less if some have more images than others.
double effective_size(std::span<const int> groups);

} // namespace fovea::metrics
