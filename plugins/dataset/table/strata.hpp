#pragma once

#include "labels.hpp"

#include <fovea/value.hpp>

namespace fovea::label_table {

/// The key `strata`: the columns that figures are given by, as they stand or cut into bands.
class Strata {
public:
    /// Each of `wanted` is a column's name, or a table of `column` and `cuts`.
    Strata(const tables::Table& table, const std::vector<Value>& wanted);

    std::vector<std::size_t> columns() const;
    /// The row's stratum in each column: "unknown" if it is blank, and a band such as "<50", "50-65" or ">=65".
    std::map<std::string, std::string> of(const tables::Row& row);

private:
    struct Column {
        std::string name;
        std::size_t place = 0;
        std::vector<double> cuts = {};
        Spellings spellings = {};
    };

    std::string band_of(const Column& column, const tables::Row& row) const;

    const tables::Table* table_;
    std::vector<Column> columns_;
};

} // namespace fovea::label_table
