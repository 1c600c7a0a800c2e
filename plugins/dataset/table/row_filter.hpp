#pragma once

#include "io/tables/read.hpp"

#include <fovea/host.hpp>

#include <set>

namespace fovea::label_table {

/// Selects rows by their values, ignoring case, and comparing numbers as numbers.
class RowFilter {
public:
    /// For each column, a value or a list of values.
    using Conditions = std::map<std::string, Value>;

    /// Warns of each value that no row has.
    RowFilter(const tables::Table& table, const Conditions& include, const Conditions& exclude, Host host);

    bool keeps(const tables::Row& row) const;

private:
    struct Condition {
        std::size_t column = 0;
        std::set<std::string> values;
        bool wanted = true;
    };

    void add(const tables::Table& table, const Conditions& conditions, bool wanted, Host host);

    std::vector<Condition> conditions_;
};

} // namespace fovea::label_table
