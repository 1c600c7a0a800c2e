#include "io/tables/read.hpp"

#include "io/tables/encoding.hpp"
#include "io/tables/text.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace fovea::tables {
namespace {

/// "Retinopathy grade" is also "retinopathy_grade".
std::string key_of(std::string_view name) {
    std::string key = folded(name);
    std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_'; });
    return key;
}

/// Like 1,234, which may be a little over one or over a thousand.
bool may_group_thousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell.front() != '0';
}

} // namespace

std::vector<std::size_t> columns_named(const Row& row, std::string_view name) {
    const std::string key = key_of(name);
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        if (row[column] == name) exact.push_back(column);
        if (key_of(row[column]) == key) alike.push_back(column);
    }
    return exact.empty() ? alike : exact;
}

Table::Table(Sheet sheet, std::size_t headings) : sheet_(std::move(sheet)) {
    if (headings >= sheet_.rows.size())
        throw InputError(fmt::format("{} has no rows of data\nit needs a header, and rows below that", origin()));
    const auto data = sheet_.rows.begin() + static_cast<std::ptrdiff_t>(headings);
    headings_.assign(sheet_.rows.begin(), data);
    sheet_.rows.erase(sheet_.rows.begin(), data);
    for (const Row& heading : headings_) {
        header_.resize(std::max(header_.size(), heading.cells.size()));
        for (std::size_t column = 0; column < heading.cells.size(); ++column)
            if (!heading[column].empty()) header_[column] = heading[column];
    }
    if (sheet_.separator == 0) return;
    for (const Row& row : rows())
        for (std::size_t column = header_.size(); column < row.cells.size(); ++column)
            if (!row[column].empty())
                throw InputError(fmt::format("{}: this row has {} cells, but the header has {}\nput quotes round a "
                                             "cell that holds the separator",
                                             place(row), column + 1, header_.size()));
}

std::optional<std::size_t> Table::find(std::string_view name) const {
    for (const Row& heading : std::views::reverse(headings_)) {
        const std::vector<std::size_t> columns = columns_named(heading, name);
        if (columns.size() > 1)
            throw InputError(fmt::format("{}: columns {} and {} are both called \"{}\"\nrename one of them",
                                         place(heading), columns[0] + 1, columns[1] + 1, name));
        if (!columns.empty()) return columns.front();
    }
    return std::nullopt;
}

std::size_t Table::column(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    refuse_missing(name);
}

void Table::refuse_missing(std::string_view name) const {
    std::vector<std::string> names = header_;
    std::erase(names, "");
    throw InputError(fmt::format("{} has no column \"{}\"\nits columns are {}{}", origin(), name,
                                 quoted_list(names, 60), encoding_advice()));
}

std::string_view Table::encoding_advice() const {
    if (!sheet_.garbled) return {};
    return "\nsome of the table is not in UTF-8: save it as CSV UTF-8, or name its code page in [data], as in "
           R"(encoding = "windows-1252", "gbk", "shift_jis", "euc-kr" or "cp1251")";
}

void Table::refuse_garbled(const Row& row, std::string_view cell) const {
    if (sheet_.garbled && cell.find(replacement_character) != std::string_view::npos)
        throw InputError(fmt::format("{}: the text of \"{}\" cannot be read{}", place(row), cell, encoding_advice()));
}

std::vector<double> Table::numbers(std::size_t column) const {
    std::vector<double> numbers;
    const Row* with_point = nullptr;
    const Row* with_comma = nullptr;
    bool commas_are_decimal = sheet_.separator == ';';
    for (const Row& row : rows()) {
        const std::string_view cell = row[column];
        const std::optional<double> number = number_in(cell);
        if (!number)
            throw InputError(fmt::format(
                "{}: \"{}\" in the column \"{}\" is not a number\nwrite it like 0.25 or 0,25, or remove the row",
                place(row), cell, header_.at(column)));
        numbers.push_back(*number);
        if (cell.find('.') != std::string_view::npos) with_point = &row;
        if (cell.find(',') == std::string_view::npos) continue;
        with_comma = &row;
        commas_are_decimal = commas_are_decimal || !may_group_thousands(cell);
    }
    if (with_comma != nullptr && with_point != nullptr)
        throw InputError(fmt::format("{}: \"{}\" has a comma, but \"{}\" in line {} has a point\nuse one decimal mark, "
                                     "and no thousands separator",
                                     place(*with_comma), (*with_comma)[column], (*with_point)[column],
                                     with_point->line));
    if (with_comma != nullptr && !commas_are_decimal)
        throw InputError(fmt::format(
            "{}: the comma in \"{}\" may mark decimals or thousands\nuse a decimal point, and no thousands separator",
            place(*with_comma), (*with_comma)[column]));
    return numbers;
}

std::string Table::place(const Row& row) const {
    return fmt::format("{}:{}", origin(), row.line);
}

Table read(Sheet sheet, const std::vector<std::string>& columns) {
    // Failing the names, a title is taken to have fewer cells than the header.
    const auto merit = [&](const Row& row) {
        const auto named = [&](const std::string& name) { return !columns_named(row, name).empty(); };
        return std::pair(std::ranges::count_if(columns, named), row.filled() > 1 && !number_in(row[1]));
    };
    const auto top = std::views::take(sheet.rows, 100);
    const auto header = std::ranges::max_element(top, {}, merit);
    sheet.rows.erase(sheet.rows.begin(), header);
    Table table(std::move(sheet), 1);
    for (const std::string& name : columns)
        for (const std::size_t column = table.column(name); const Row& row : table.rows())
            table.refuse_garbled(row, row[column]);
    return table;
}

Table read(const std::filesystem::path& file, const std::vector<std::string>& columns) {
    return read(read_sheet(file), columns);
}

} // namespace fovea::tables
