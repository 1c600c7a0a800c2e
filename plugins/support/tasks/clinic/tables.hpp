// The clinic's figures as tables. They are read from a summary, so that a run's own report and a document about it
// show the same.
#pragma once

#include <fovea/blocks.hpp>

namespace fovea::clinic {

/// A figure with its interval. `key` may lead into a table, as in "patients.sensitivity".
blocks::Estimate estimate_in(const Value& figures, std::string_view key);

/// Keys of figures, and their columns.
using Columns = std::vector<std::pair<std::string, blocks::Column>>;

/// Adds those of `columns` that some row has. `figures` has an entry for each of the table's rows.
void add_figures(blocks::Table& table, const std::vector<Value>& figures, const Columns& columns);

/// Sensitivity, specificity and predictive values: a row for the photographs, and one for the `patients`.
blocks::Table referral_table(const Value& figures);

/// From `strata` of an evaluation.
blocks::Table evaluated_strata_table(const Value& strata);
/// From `worst_strata`.
blocks::Table gaps_table(const std::string& title, const Value& gaps);

/// "geometric 0.05", for an entry of `results`; "as taken" if it has no perturbation.
std::string case_title(const Value& result);
/// From `patients` in each of the `results` of robustness.
blocks::Table attacked_patients_table(const Value& results);
/// From their `strata` and `worst_strata`.
std::vector<Value> attacked_strata_tables(const Value& results);

/// From `non_inferiority` of a comparison.
blocks::Table non_inferiority_table(const Value& entries, double tolerance);

} // namespace fovea::clinic
