#include "row_filter.hpp"

#include "tables/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::label_table {
namespace {

std::string key_of(std::string_view cell) {
    // An id such as 12e4 is not a number.
    const auto number = cell.find_first_of("eE") == std::string_view::npos ? tables::number_in(cell) : std::nullopt;
    return number && cell.size() <= 15 ? fmt::format("{}", *number) : tables::folded(cell);
}

std::string key_for(const Value& value, const std::string& column) {
    if (value.is_text()) return key_of(value.text());
    if (value.is_number()) return fmt::format("{}", value.number());
    if (value.is_list() || value.is_table())
        throw InputError(
            fmt::format("the filter on \"{}\" is not a value\ngive text, a number, or a list of them", column));
    return value.as<bool>() ? "true" : "false";
}

} // namespace

RowFilter::RowFilter(const tables::Table& table, const Conditions& include, const Conditions& exclude) {
    add(table, include, true);
    add(table, exclude, false);
}

void RowFilter::add(const tables::Table& table, const Conditions& conditions, bool wanted) {
    for (const auto& [column, values] : conditions) {
        Condition& condition = conditions_.emplace_back(Condition{table.column(column), {}, wanted});
        if (!values.is_list()) condition.values.insert(key_for(values, column));
        else
            for (const Value& value : values.items()) condition.values.insert(key_for(value, column));
    }
}

bool RowFilter::keeps(const tables::Row& row) const {
    return std::ranges::all_of(conditions_, [&](const Condition& condition) {
        return condition.values.contains(key_of(row[condition.column])) == condition.wanted;
    });
}

} // namespace fovea::label_table
