#pragma once

#include "tasks/results/rows.hpp"

#include <fovea/task.hpp>

namespace fovea::results {

/// Whether the model gives one answer, or one score, to all these photographs.
bool gives_one_answer(const Rows& answered);
bool labels_differ(const Rows& answered);

/// Warns of a model that gives one answer to every photograph or patient, which looks perfectly robust and may look
/// accurate.
void warn_of_one_answer(Summary& summary, const Rows& answered);

} // namespace fovea::results
