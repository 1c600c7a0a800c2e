#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fovea::tables {

inline constexpr std::size_t max_rows = 10'000'000;

struct Row {
    std::size_t line = 0;           ///< in the file, from 1
    std::vector<std::string> cells; ///< UTF-8, without space around them

    /// Empty past the last cell.
    std::string_view operator[](std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : std::string_view();
    }
    /// The number of cells that are not empty.
    std::size_t filled() const;
};

/// The rows of a file that are not blank, before anything is known of their meaning.
struct Sheet {
    std::string origin; ///< the file, for messages
    std::vector<Row> rows = {};
    char separator = 0;   ///< 0 for a workbook
    bool garbled = false; ///< some cell holds the replacement character
};

/// Reads CSV, TSV, .xlsx or .xls, by content. `name` picks a sheet from a workbook that has several, and
/// `encoding` is that of a text file.
Sheet read_sheet(const std::filesystem::path& file, const std::string& name = {}, const std::string& encoding = {});

/// Finds the separator by itself.
Sheet parse_csv(std::string_view bytes, const std::string& origin, const std::string& encoding = {});

} // namespace fovea::tables
