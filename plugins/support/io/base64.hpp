#pragma once

#include <string>

namespace fovea::files {

std::string base64(std::string_view bytes);

} // namespace fovea::files
