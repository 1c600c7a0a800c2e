// The search's records, by their short names.
#pragma once

#include "pipeline/search_records.hpp"

namespace fovea::robustness {

using pipeline::Audit;
using pipeline::Bracket;
using pipeline::Case;
using pipeline::Eye;
using pipeline::Finding;
using pipeline::Recheck;
using pipeline::Theta;
using pipeline::Verdict;
using pipeline::verdict_names;

} // namespace fovea::robustness
