#pragma once

#include <fovea/value.hpp>

namespace fovea::html {

/// The first page as HTML, and every row as JSON for report.js.
std::string render_table(const Value& block);
std::string render_matrix(const Value& block);

} // namespace fovea::html
