#pragma once

#include "image_index.hpp"
#include "io/tables/read.hpp"

namespace fovea::label_table {

struct Layout {
    tables::Table table;
    std::size_t image_column = 0;
};

/// Finds the column of images, unless `image_column` names it, and the row in which the data starts. The columns of a
/// table without a header are called "1", "2" and so on.
Layout find_layout(tables::Sheet sheet, const ImageIndex& images, const std::string& image_column);

} // namespace fovea::label_table
