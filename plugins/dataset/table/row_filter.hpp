#pragma once

#include "io/tables/read.hpp"

#include <fovea/value.hpp>

#include <set>

namespace fovea::label_table {

/// Selects rows by their values, ignoring case, and comparing numbers as numbers.
class RowFilter {
public:
    /// For each column, a value or a list of values.
    using Conditions = std::map<std::string, Value>;

    RowFilter(const tables::Table& table, const Conditions& include, const Conditions& exclude);

    bool keeps(const tables::Row& row) const;

    /// A value that no row has may just be absent today. Throws an InputError if it is a slip away from one that the
    /// column has, and that no condition names.
    void refuse_misspelt() const;
    /// Of the values that no row has.
    std::vector<std::string> warnings() const;

private:
    struct Condition {
        std::size_t column = 0;
        bool wanted = true;
        std::set<std::string> values = {};
        std::set<std::string> absent = {};
    };

    void add(const Conditions& conditions, bool wanted);
    /// The cells that no condition names, by a spelling to compare with.
    std::map<std::string, std::string> unlisted_values(std::size_t column) const;
    std::string absence(const Condition& condition, const std::set<std::string>& values) const;

    const tables::Table* table_;
    std::vector<Condition> conditions_;
};

} // namespace fovea::label_table
