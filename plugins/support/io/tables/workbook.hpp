#pragma once

#include "io/tables/sheet.hpp"

#include <functional>

namespace fovea::tables {

/// A sheet of a workbook, which is read only if it may be the one that is wanted.
struct Tab {
    std::string name;
    bool hidden = false;
    std::function<std::vector<Row>()> rows;
};

std::vector<Tab> xlsx_tabs(std::string bytes, const std::string& origin);
std::vector<Tab> xls_tabs(std::string_view bytes, const std::filesystem::path& file);

/// Puts the cached values of formulas into the rows of the sheet `index`, from the records of an .xls. Throws
/// std::out_of_range if these are damaged.
void fill_in_formulas(std::string_view stream, std::size_t index, std::vector<Row>& rows, const std::string& origin);

/// As a spreadsheet shows a number: to 15 digits, and whole numbers in full.
std::string shown(double number);

} // namespace fovea::tables
