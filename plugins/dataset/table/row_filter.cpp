#include "row_filter.hpp"

#include "io/tables/text.hpp"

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

/// `missing` are keys.
void warn_if_in_no_row(const tables::Table& table, std::size_t column, std::set<std::string> missing, bool wanted,
                       Host host) {
    std::set<std::string> cells;
    for (const tables::Row& row : table.rows()) {
        if (missing.empty()) break;
        missing.erase(key_of(row[column]));
        if (cells.size() < 12) cells.emplace(row[column]);
    }
    if (missing.empty()) return;
    host.warn(fmt::format("`{}` names {}, which no row of {} has in the column \"{}\"\nit has values such as {}",
                          wanted ? "include" : "exclude", tables::quoted_list({missing.begin(), missing.end()}),
                          table.origin(), table.header().at(column),
                          tables::quoted_list({cells.begin(), cells.end()})));
}

} // namespace

RowFilter::RowFilter(const tables::Table& table, const Conditions& include, const Conditions& exclude, Host host) {
    add(table, include, true, host);
    add(table, exclude, false, host);
}

void RowFilter::add(const tables::Table& table, const Conditions& conditions, bool wanted, Host host) {
    for (const auto& [column, values] : conditions) {
        Condition& condition = conditions_.emplace_back(Condition{table.column(column), {}, wanted});
        if (!values.is_list()) condition.values.insert(key_for(values, column));
        else
            for (const Value& value : values.items()) condition.values.insert(key_for(value, column));
        warn_if_in_no_row(table, condition.column, condition.values, wanted, host);
    }
}

bool RowFilter::keeps(const tables::Row& row) const {
    return std::ranges::all_of(conditions_, [&](const Condition& condition) {
        return condition.values.contains(key_of(row[condition.column])) == condition.wanted;
    });
}

} // namespace fovea::label_table
