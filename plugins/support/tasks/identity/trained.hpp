// What a `train` run leaves for the other tasks to know, besides its model.
#pragma once

#include <fovea/host.hpp>
#include <fovea/shared_options.hpp>

#include <set>

namespace fovea::pipeline {

inline constexpr const char* split_file = "split.json";
inline constexpr int split_format = 1;

/// The file of this name beside the `weights` of a model's table; empty if there is none.
std::filesystem::path beside_weights(const Value& table, const char* name);

/// The names of the images in these parts of a run's split. Throws an InputError if there are none.
std::set<std::string> read_split(const SplitOptions& options);

} // namespace fovea::pipeline
