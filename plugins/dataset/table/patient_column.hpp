#pragma once

#include "io/tables/read.hpp"

namespace fovea::label_table {

/// Whether a column that was found by its name alone surely holds the ids of patients. One called `group` or `patient`
/// may as well hold the arms of a study.
bool holds_patients(const tables::Table& table, std::size_t column);

} // namespace fovea::label_table
