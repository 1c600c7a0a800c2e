#pragma once

#include "tasks/images/stages.hpp"

namespace fovea::pipeline {

/// Gives a photograph as `Data::load` does: fitted to the model, and with the further fits.
using Reader = std::function<Loaded(const imaging::FurtherFits&)>;

/// As `load` of stages.hpp, for a photograph that belongs to no Data. It may be read twice.
Loaded load(const Reader& read, const Fits& fits);

} // namespace fovea::pipeline
