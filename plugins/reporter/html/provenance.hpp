#pragma once

#include <fovea/value.hpp>

namespace fovea::html {

/// The terms and definitions under "How it was made": a summary's versions, hashes and timing.
std::string render_provenance(const Value& summary);

} // namespace fovea::html
