// A folder to which photographs are added from day to day.
#pragma once

#include "tasks/pipeline/data.hpp"
#include "tasks/pipeline/records/image_record.hpp"

#include <fovea/run.hpp>

namespace fovea::pipeline {

/// Of the names, labels, patients and strata, in their order.
std::string hash_of_listing(const Data& data);

/// The record "setup", with the size and the hash of the list as it was last extended.
SetupRecord setup_of(Run run);

/// If the data has more images than the run, and all those that it has recorded are still there with their labels,
/// extends the run. The recorded ones keep their places in the data, so call it before anything refers to those. Any
/// other change is left for the ImageRecorder to refuse, and so is that of a shard.
void admit_new_images(Run run, Data& data);

} // namespace fovea::pipeline
