// What the values of one of a grid's keys are called.
#pragma once

#include <fovea/value.hpp>

namespace fovea::kernel {

/// A text for each value that tells it from the others. Of a path, that is as few of its last parts as will do.
std::vector<std::string> labels_of(const std::vector<Value>& values);

/// The labels as they stand in folders' names; or their places from 0, if they would be long or alike there.
std::vector<std::string> as_folder_names(std::vector<std::string> labels);

/// Whether no two are the same in a file system that ignores case.
bool all_differ(std::vector<std::string> names);

} // namespace fovea::kernel
