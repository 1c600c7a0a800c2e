// Tables as people save them:
//
//   const tables::Table table = tables::read(file, {"score", "label"});
//   const std::vector<double> scores = table.numbers(table.column("score"));
//   const std::string_view first_label = table.rows()[0][table.column("label")];
#pragma once

#include "io/tables/sheet.hpp"

#include <optional>

namespace fovea::tables {

/// Rows of data under named columns. Names are compared ignoring case and spacing.
class Table {
public:
    /// The first `headings` rows of the sheet, at least one, are titles and headers.
    Table(Sheet sheet, std::size_t headings);

    const std::string& origin() const { return sheet_.origin; }
    /// For each column, its lowest heading; empty if it has none.
    const std::vector<std::string>& header() const { return header_; }
    const std::vector<Row>& rows() const { return sheet_.rows; }

    /// Throws an InputError if several columns have the name.
    std::optional<std::size_t> find(std::string_view name) const;
    /// Throws an InputError that lists the columns if none has the name.
    std::size_t column(std::string_view name) const;
    [[noreturn]] void refuse_missing(std::string_view name) const;
    /// Throws an InputError if the text of a cell is lost, as it is in a code page that was not named. Call it for each
    /// cell of text that is used.
    void refuse_garbled(const Row& row, std::string_view cell) const;
    /// A line to end a message with, where something was not found; empty unless some text is lost.
    std::string_view encoding_advice() const;
    /// A finite number for each row, written with decimal points or with decimal commas; else an InputError.
    std::vector<double> numbers(std::size_t column) const;

    /// For messages: `labels.csv:12`.
    std::string place(const Row& row) const;

private:
    Sheet sheet_;
    std::vector<Row> headings_;
    std::vector<std::string> header_;
};

/// The columns in which a row of headings has this name.
std::vector<std::size_t> columns_named(const Row& row, std::string_view name);

/// The header is the first row that has all of `columns`, which count as used; whatever stands above it is a title.
Table read(const std::filesystem::path& file, const std::vector<std::string>& columns = {});
Table read(Sheet sheet, const std::vector<std::string>& columns);

} // namespace fovea::tables
