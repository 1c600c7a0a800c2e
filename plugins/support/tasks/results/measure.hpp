// Figures of some rows, laid out as summary.json holds them.
#pragma once

#include "tasks/results/figure.hpp"

namespace fovea::results {

/// A share with its interval, which counts a patient's photographs together.
blocks::Estimate share(const Rows& rows, const std::function<std::optional<bool>(const Row&)>& hit, std::uint64_t seed);

/// `images`, each figure that applies under its key, and [low, high] for each under `intervals`.
/// Under a search, a key that names no stage is taken at the worst case.
Value measure(const Rows& rows, const Keys& keys, std::uint64_t seed);
/// The figures alone, which costs no resampling.
Value values_of(const Rows& rows, const Keys& keys);

/// A table with `patients`: the same by patient, with their `count` and how many are `diseased`. It is empty unless the
/// patients and who is referred are known.
Value measure_patients(const Rows& rows, const Keys& keys, std::uint64_t seed);

using Measurer = std::function<Value(const Rows&)>;

/// What `figures` gives for the rows, and the same for each stratum under `strata`.
Value with_strata(const Rows& rows, const Measurer& figures);
/// And for each source under `sources`.
Value with_subgroups(const Rows& rows, const Measurer& figures);

} // namespace fovea::results
