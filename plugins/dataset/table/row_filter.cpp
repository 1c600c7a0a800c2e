#include "row_filter.hpp"

#include "io/spelling.hpp"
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

std::string with_spaces(std::string key) {
    std::ranges::replace_if(key, [](char letter) { return letter == '_' || letter == '-'; }, ' ');
    return key;
}

bool is_beyond_ascii(const std::string& text) {
    return std::ranges::any_of(text, [](unsigned char byte) { return byte > 0x7f; });
}

} // namespace

RowFilter::RowFilter(const tables::Table& table, const Conditions& include, const Conditions& exclude)
    : table_(&table) {
    add(include, true);
    add(exclude, false);
}

void RowFilter::add(const Conditions& conditions, bool wanted) {
    for (const auto& [column, values] : conditions) {
        Condition& condition = conditions_.emplace_back(Condition{table_->column(column), wanted});
        for (const Value& value : values.is_list() ? values.items() : std::vector{values})
            condition.values.insert(key_for(value, column));
        const bool needs_code_page = std::ranges::any_of(condition.values, is_beyond_ascii);
        condition.absent = condition.values;
        for (const tables::Row& row : table_->rows()) {
            if (needs_code_page) table_->refuse_garbled(row, row[condition.column]);
            condition.absent.erase(key_of(row[condition.column]));
        }
    }
}

std::map<std::string, std::string> RowFilter::unlisted_values(std::size_t column) const {
    std::map<std::string, std::string> unlisted;
    for (const tables::Row& row : table_->rows()) {
        const std::string key = key_of(row[column]);
        const auto lists = [&](const Condition& each) { return each.column == column && each.values.contains(key); };
        if (std::ranges::none_of(conditions_, lists)) unlisted.try_emplace(with_spaces(key), row[column]);
    }
    return unlisted;
}

void RowFilter::refuse_misspelt() const {
    for (const Condition& condition : conditions_) {
        if (condition.absent.empty()) continue;
        const std::map<std::string, std::string> unlisted = unlisted_values(condition.column);
        // A column of ids has a neighbour for any value.
        if (constexpr std::size_t most_categories = 200; unlisted.size() > most_categories) continue;
        std::set<std::string_view> known;
        for (const auto& [key, cell] : unlisted)
            for (const std::string_view word : files::words_of(key)) known.insert(word);
        for (const std::string& value : condition.absent) {
            std::vector<std::string> readings = files::respellings(with_spaces(value), known);
            readings.push_back(with_spaces(value));
            const auto meant = std::ranges::find_if(readings, [&](const auto& key) { return unlisted.contains(key); });
            if (meant != readings.end())
                throw InputError(fmt::format("{}\ndid you mean \"{}\"? If not, list that in `include` or `exclude` too",
                                             absence(condition, {value}), unlisted.at(*meant)));
        }
    }
}

std::vector<std::string> RowFilter::warnings() const {
    std::vector<std::string> warnings;
    for (const Condition& condition : conditions_) {
        if (condition.absent.empty()) continue;
        std::set<std::string> cells;
        for (const tables::Row& row : table_->rows())
            if (cells.size() < 12) cells.emplace(row[condition.column]);
        warnings.push_back(fmt::format("{}\nit has values such as {}", absence(condition, condition.absent),
                                       tables::quoted_list({cells.begin(), cells.end()})));
    }
    return warnings;
}

std::string RowFilter::absence(const Condition& condition, const std::set<std::string>& values) const {
    return fmt::format("`{}` names {}, which no row of {} has in the column \"{}\"",
                       condition.wanted ? "include" : "exclude", tables::quoted_list({values.begin(), values.end()}),
                       table_->origin(), table_->header().at(condition.column));
}

bool RowFilter::keeps(const tables::Row& row) const {
    return std::ranges::all_of(conditions_, [&](const Condition& condition) {
        return condition.values.contains(key_of(row[condition.column])) == condition.wanted;
    });
}

} // namespace fovea::label_table
