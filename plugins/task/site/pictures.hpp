// Photographs of home and of the clinic, side by side, as the model sees them.
#pragma once

#include "tasks/home/familiarity.hpp"

namespace fovea::site {

/// Saves a few of either side, from the most familiar to the least, so that the summary needs no data.
void save_pictures(Run run, const std::string& side, const results::RecordedAnswers& answers,
                   const pipeline::Data& data, const imaging::Fit& fit, const home::Familiarity& familiarity);

void add_pictures(Summary& summary, Run run);

} // namespace fovea::site
