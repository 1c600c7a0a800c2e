// What the cells of a label table mean.
#pragma once

#include "io/tables/read.hpp"

#include <unordered_map>

namespace fovea::label_table {

/// "2" for "2.0" and "2,00".
std::string_view without_zero_fraction(std::string_view cell);

/// Whether a column has no name, or the one that pandas makes up for such.
bool is_unnamed(const tables::Table& table, std::size_t column);
/// For messages.
std::string names_of(const tables::Table& table, const std::vector<std::size_t>& columns);

/// Gives one spelling, the first met, to values that differ only in case, spacing or a fraction of zero.
class Spellings {
public:
    /// Empty for a blank cell, and for the marks of a missing value such as NA.
    std::string of(std::string_view cell);
    /// How many different values it has met.
    std::size_t size() const { return first_.size(); }

private:
    std::unordered_map<std::string, std::string> first_;
};

/// The label of each row: the value in one column, or the name of the one among several 0/1 columns that has the 1.
class Labels {
public:
    Labels(const tables::Table& table, std::vector<std::size_t> columns)
        : table_(&table), columns_(std::move(columns)) {}

    /// The columns that hold the labels, given those that are `taken` for something else; none if no column is left.
    /// Throws an InputError that lists the candidates if there is more than one reading.
    static std::vector<std::size_t> find_columns(const tables::Table& table, const std::vector<std::size_t>& taken);

    /// Empty if it is blank.
    std::string of(const tables::Row& row);

private:
    const tables::Table* table_;
    std::vector<std::size_t> columns_;
    Spellings spellings_;
};

} // namespace fovea::label_table
