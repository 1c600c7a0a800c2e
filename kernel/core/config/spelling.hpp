#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fovea::kernel {

/// `did you mean "sample"? ` if one of the known words is close to `word`, else nothing.
std::string suggestion(std::string_view word, const std::vector<std::string>& known);

} // namespace fovea::kernel
