#include "strata.hpp"

#include "io/tables/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace fovea::label_table {
namespace {

/// So many may be weeks or days, over years. More values than `few` are ids, or numbers that want cutting, unless each
/// has several rows.
constexpr std::size_t few = 50;
constexpr std::size_t most = 5000;

bool are_cuts(const Value& cuts) {
    const auto finite = [](const Value& cut) { return cut.is_number() && std::isfinite(cut.number()); };
    return cuts.is_list() && std::ranges::all_of(cuts.items(), finite) &&
           std::ranges::adjacent_find(cuts.items(), std::greater_equal(), &Value::number) == cuts.items().end();
}

} // namespace

Strata::Strata(const tables::Table& table, const std::vector<Value>& wanted) : table_(&table) {
    for (const Value& entry : wanted) {
        const Value& name = entry.is_table() ? entry["column"] : entry;
        const Value cuts = entry["cuts"].is_number() ? Value::list({entry["cuts"]}) : entry["cuts"];
        if (!name.is_text() || entry.size() > (cuts.is_null() ? 1U : 2U))
            throw InputError(fmt::format("entry {} of `strata` is neither a column's name nor a table of `column` and "
                                         "`cuts`\nwrite it like this: strata = [\"sex\", {{ column = \"age\", cuts = "
                                         "[50, 65] }}]",
                                         columns_.size() + 1));
        if (!cuts.is_null() && !are_cuts(cuts))
            throw InputError(fmt::format("the cuts of \"{}\" in `strata` must be numbers that rise\nwrite them like "
                                         "this: cuts = [50, 65]",
                                         name.text()));
        const std::size_t place = table.column(name.text());
        if (std::ranges::find(columns_, place, &Column::place) != columns_.end())
            throw InputError(fmt::format("`strata` names the column \"{}\" twice\nkeep one of them", name.text()));
        columns_.push_back({name.text(), place, cuts.as<std::vector<double>>()});
    }
}

std::vector<std::size_t> Strata::columns() const {
    std::vector<std::size_t> places(columns_.size());
    std::ranges::transform(columns_, places.begin(), &Column::place);
    return places;
}

std::map<std::string, std::string> Strata::of(const tables::Row& row) {
    std::map<std::string, std::string> strata;
    for (Column& column : columns_) {
        const std::string value = column.spellings.of(row[column.place]);
        const std::size_t most_values = std::clamp(table_->rows().size() / 3, few, most);
        if (column.cuts.empty() && column.spellings.size() > most_values)
            throw InputError(fmt::format("{0}: the column \"{1}\" has more than {2} values, too many for `strata`\ncut "
                                         "numbers into bands, as in {{ column = \"{1}\", cuts = [50, 65] }}",
                                         table_->origin(), column.name, most_values));
        if (value.empty()) strata[column.name] = "unknown";
        else strata[column.name] = column.cuts.empty() ? value : band_of(column, row);
    }
    return strata;
}

std::string Strata::band_of(const Column& column, const tables::Row& row) const {
    const std::optional<double> number = tables::number_in(row[column.place]);
    if (!number)
        throw InputError(fmt::format("{}: the column \"{}\" has \"{}\", which `strata` cannot cut into bands\nwrite a "
                                     "number, or leave the cell blank",
                                     table_->place(row), column.name, row[column.place]));
    const auto above = std::ranges::upper_bound(column.cuts, *number);
    if (above == column.cuts.begin()) return fmt::format("<{}", *above);
    return above == column.cuts.end() ? fmt::format(">={}", above[-1]) : fmt::format("{}-{}", above[-1], *above);
}

} // namespace fovea::label_table
