#pragma once

#include <fovea/task.hpp>

namespace fovea::pipeline {

/// Lists the recorded images whose content is that of an earlier one, if there are any. It goes by the records, so it
/// also finds a pair that fell to two shards.
void add_duplicates(Run run, Summary& summary);

} // namespace fovea::pipeline
