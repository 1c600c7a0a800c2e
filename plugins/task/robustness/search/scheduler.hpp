#pragma once

#include "pipeline/ledger.hpp"
#include "search/plan.hpp"

namespace fovea::robustness {

/// Takes each pending image to its verdicts, and records it. Every batch is filled from many searches at once,
/// so the model is never idle and hardly ever judges a point that turns out not to be needed.
void search_images(Host host, const Options& options, pipeline::Setup& setup, const Plan& plan,
                   pipeline::Ledger& ledger);

} // namespace fovea::robustness
