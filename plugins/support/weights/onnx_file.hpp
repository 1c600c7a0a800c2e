#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fovea::weights {

/// The files in which an ONNX graph keeps the tensors that it does not hold itself, by the names that it gives them,
/// sorted. Throws an InputError if one lies outside the graph's folder. A file that is no graph names none.
std::vector<std::string> external_data_names(const std::filesystem::path& graph);

/// The same as paths.
std::vector<std::filesystem::path> external_data_of(const std::filesystem::path& graph);

} // namespace fovea::weights
