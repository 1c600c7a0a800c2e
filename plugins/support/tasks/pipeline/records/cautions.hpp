// Reasons to distrust a run's figures. They derive from its records, so a resumed or merged run gives them too.
#pragma once

#include <fovea/task.hpp>

namespace fovea::pipeline {

/// Where it is known what the weights or the threshold were fitted to, a run has a record under this key, and an
/// Overlap for each such image under this key followed by "/" and the image's own.
inline constexpr const char* trained_on_key = "trained_on";

/// Gives the figure `trained_on` if it is known, and a warning unless it is 0.
void add_trained_on(Run run, std::size_t images, Summary& summary);

} // namespace fovea::pipeline
