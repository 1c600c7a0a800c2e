#pragma once

#include "tables/sheet.hpp"

#include <functional>

namespace fovea::tables {

/// A sheet of a workbook, which is read only if it may be the one that is wanted.
struct Tab {
    std::string name;
    bool hidden = false;
    std::function<std::vector<Row>()> rows;
};

std::vector<Tab> xlsx_tabs(std::string bytes, const std::string& origin);
std::vector<Tab> xls_tabs(const std::filesystem::path& file);

/// As a spreadsheet shows a number: to 15 digits, and whole numbers in full.
std::string shown(double number);

} // namespace fovea::tables
