#include "labels.hpp"

#include "io/tables/text.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fovea::label_table {
namespace {

using tables::folded;

/// As R, pandas, Excel and SQL write it. "None" is not among them, since it is a grade.
bool is_missing(std::string_view folded_cell) {
    constexpr std::array<std::string_view, 7> marks{"", "na", "n/a", "#n/a", "<na>", "nan", "null"};
    return std::ranges::find(marks, folded_cell) != marks.end();
}

enum class Flag { blank, off, on, other };

Flag flag_of(std::string_view cell) {
    const std::string text = folded(without_zero_fraction(cell));
    if (text == "0" || text == "false") return Flag::off;
    if (text == "1" || text == "true") return Flag::on;
    return is_missing(text) ? Flag::blank : Flag::other;
}

} // namespace

std::string_view without_zero_fraction(std::string_view cell) {
    const std::size_t mark = cell.find_first_of(".,");
    const bool zeros = mark > 0 && mark < cell.size() && cell.find_last_not_of('0') == mark;
    return zeros && tables::number_in(cell) ? cell.substr(0, mark) : cell;
}

bool is_unnamed(const tables::Table& table, std::size_t column) {
    return column >= table.header().size() || table.header()[column].empty() ||
           table.header()[column].starts_with("Unnamed: ");
}

std::string names_of(const tables::Table& table, const std::vector<std::size_t>& columns) {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const std::size_t column : columns) names.push_back(is_unnamed(table, column) ? "" : table.header()[column]);
    return tables::quoted_list(names, 60);
}

std::string Spellings::of(std::string_view cell) {
    std::string plain = tables::single_spaced(without_zero_fraction(cell));
    // NumPy writes 2 as 2.000000e+00.
    if (const auto number = tables::number_in(cell); number && cell.find('+', 1) != std::string_view::npos)
        plain = fmt::format("{}", *number);
    std::string key = folded(plain);
    return is_missing(key) ? "" : first_.try_emplace(std::move(key), plain).first->second;
}

std::vector<std::size_t> Labels::find_columns(const tables::Table& table, const std::vector<std::size_t>& taken) {
    if (const auto called_so = table.find("label")) return {*called_so};
    const auto holds = [&](std::size_t column, const auto& test) {
        return std::ranges::any_of(table.rows(), [&](const tables::Row& row) { return test(flag_of(row[column])); });
    };
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.header().size(); ++column)
        if (!is_unnamed(table, column) && std::ranges::count(taken, column) == 0) columns.push_back(column);
    const auto is_empty = [&](std::size_t column) {
        return !holds(column, [](Flag flag) { return flag != Flag::blank; });
    };
    if (!std::ranges::all_of(columns, is_empty)) std::erase_if(columns, is_empty);
    const auto is_more_than_a_flag = [&](std::size_t column) {
        return holds(column, [](Flag flag) { return flag == Flag::other; });
    };
    if (columns.size() > 1 && std::ranges::any_of(columns, is_more_than_a_flag))
        throw InputError(fmt::format("{}: the label may be in any of the columns {}\nchoose one with `label_column`",
                                     table.origin(), names_of(table, columns)));
    return columns;
}

std::string Labels::of(const tables::Row& row) {
    if (columns_.size() == 1) return spellings_.of(row[columns_.front()]);
    std::vector<std::size_t> marked;
    bool blank = true;
    for (const std::size_t column : columns_) {
        const Flag flag = flag_of(row[column]);
        if (flag == Flag::other)
            throw InputError(fmt::format("{}: the column {} has \"{}\"\na column for a class holds 0 or 1",
                                         table_->place(row), names_of(*table_, {column}), row[column]));
        if (flag == Flag::on) marked.push_back(column);
        blank = blank && flag == Flag::blank;
    }
    if (blank) return {};
    if (marked.size() == 1) return table_->header()[marked.front()];
    throw InputError(fmt::format(
        "{}: this row has {}\nchoose one column with `label_column`, among {}", table_->place(row),
        marked.empty() ? "no class" : "several classes, " + names_of(*table_, marked), names_of(*table_, columns_)));
}

} // namespace fovea::label_table
