// What a `train` run leaves for the other tasks to know, besides its model.
#pragma once

#include <fovea/host.hpp>
#include <fovea/shared_options.hpp>

#include <set>

namespace fovea::pipeline {

inline constexpr const char* split_file = "split.json";
inline constexpr int split_format = 1;
/// It stands beside the weights.
inline constexpr const char* trained_on_file = "trained-on.sha256";

/// The file of this name beside the `weights` of a model's table; empty if there is none.
std::filesystem::path beside_weights(const Value& table, const char* name);

/// The names of the images in these parts of a run's split. Throws an InputError if there are none.
std::set<std::string> read_split(const SplitOptions& options);

/// The SHA-256 of each image that a model learned from, one a line. Empty if its folder does not say.
std::string trained_on(const Instance& model);
/// The same, to look a hash up in.
std::set<std::string> trained_hashes(const Instance& model);

} // namespace fovea::pipeline
