#pragma once

#include "kernel/core/store/records.hpp"

#include <set>

namespace fovea::kernel {

/// Records the hash of each file, or throws an InputError if the run in `folder` has recorded another.
void record_input_files(Records& records, const std::set<std::string>& files, const std::filesystem::path& folder);

} // namespace fovea::kernel
