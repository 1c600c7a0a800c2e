// Figures as tables and sentences. They are read from a summary, so that the terminal, a run's own report and a
// document about it show the same.
#pragma once

#include "tasks/results/figure.hpp"

#include <fovea/task.hpp>

namespace fovea::results {

inline void add(Summary& summary, const std::vector<Value>& blocks) {
    summary.blocks.insert(summary.blocks.end(), blocks.begin(), blocks.end());
}

/// Adds a line below the terminal's table.
inline void add_caption(Summary& summary, const std::string& line) {
    summary.table.caption += (summary.table.caption.empty() ? "" : "\n") + line;
}

/// A figure with its interval. `key` may lead into a table, as in "patients.sensitivity".
blocks::Estimate estimate_in(const Value& figures, std::string_view key);
/// "62% (95% interval: 55% to 68%)", or the same with numbers.
std::string in_words(const Value& figures, const std::string& key);

/// Rows that start with some cells, and go on with figures.
class FigureTable {
public:
    explicit FigureTable(std::vector<blocks::Column> columns) : columns_(std::move(columns)) {}

    void add(std::vector<Value> cells, Value figures) { rows_.emplace_back(std::move(cells), std::move(figures)); }
    bool empty() const { return rows_.empty(); }

    /// With a column for each of these keys that some row has. They name figures, or counts such as `images`.
    blocks::Table of(const Keys& keys, const std::string& title = {}, const std::string& caption = {}) const;

private:
    std::vector<blocks::Column> columns_;
    std::vector<std::pair<std::vector<Value>, Value>> rows_;
};

/// A row for each entry of a table, such as `classes`.
FigureTable rows_named(const std::string& column, const Value& entries);
/// A row for each stratum of `strata`.
FigureTable rows_of_strata(const Value& strata);
/// A row for each of the `results` of a search.
FigureTable rows_of_searches(const Value& results);

/// What a table of an evaluation shows first, and the usual keys that are left.
Keys main_keys();
Keys further_keys();
/// What a search does to a mask or a number.
Keys quantity_keys();

/// "geometric 0.05", for an entry of `results`; "as taken" if it has no perturbation.
std::string case_title(const Value& result);

/// Sensitivity, specificity and predictive values: a row for the photographs, and one for the `patients`.
blocks::Table referral_table(const Value& figures);
/// From `strata` and `worst_strata` of an evaluation; none if it has neither.
std::vector<Value> strata_tables(const Value& figures);
/// From `patients` in each of the `results` of a search.
blocks::Table attacked_patients_table(const Value& results);
/// From their `strata` and `worst_strata`.
std::vector<Value> attacked_strata_tables(const Value& results);
/// From `non_inferiority` of a comparison.
blocks::Table non_inferiority_table(const Value& entries, double tolerance);

} // namespace fovea::results
