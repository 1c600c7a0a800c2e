// The search's records, by their short names.
#pragma once

#include "tasks/search/records.hpp"

namespace fovea::robustness {

using pipeline::Audit;
using pipeline::Bracket;
using pipeline::Finding;
using pipeline::Recheck;
using pipeline::SearchCase;
using pipeline::SearchedImage;
using pipeline::Theta;
using pipeline::Verdict;
using pipeline::verdict_names;

} // namespace fovea::robustness
