// The pictures of some rows that every report draws in the same way.
#pragma once

#include "numerics/metrics/ranking.hpp"
#include "numerics/metrics/reliability.hpp"
#include "tasks/results/rows.hpp"

namespace fovea::results {

/// All of a few answers; of many, those that occur.
std::vector<int> shown_answers(const Rows& rows);

/// The true answers against those given. With `by_label` its rows are the labels as they stand, known or not.
blocks::Matrix confusion_matrix(const Rows& rows, const std::string& title, bool by_label = false);
/// A matrix's counts, under the name of their row and then of their column.
Value counts_of(const blocks::Matrix& matrix);
/// Each row divided by its sum, and so undefined if it is empty.
std::vector<std::vector<double>> shares_of(const blocks::Matrix& matrix);

/// How well `suspicion` puts the diseased first.
metrics::Ranking ranking_of(const Rows& rows);
/// Of disease, and of each diseased label, if there is one healthy and one diseased answer; else of each answer.
/// Nothing if there is no curve to draw.
std::optional<blocks::Plot> roc_curves(const Rows& rows);

/// Of the probability of disease, if there is one healthy and one diseased answer; else of the likeliest answer's.
metrics::Reliability reliability_of(const Rows& rows);

/// The confusion matrix, the ROC curves, the reliability diagram, the spread of Dice and the Bland-Altman plot, as far
/// as the rows have them.
std::vector<Value> plots_of(const Rows& rows);

} // namespace fovea::results
