// A checkpoint is one file, so that it is replaced atomically: a line of JSON, then what the model wrote.
#pragma once

#include <fovea/run.hpp>
#include <fovea/trainer.hpp>

namespace fovea::train {

/// Where the loop stands. Everything else about a step follows from the seed.
struct Position {
    int epoch = 0;
    std::size_t seen = 0; ///< images of this epoch
    Losses sums = {};     ///< over those images
};

void write_checkpoint(Run run, const Trainer& trainer, const Position& position);

/// Loads the run's checkpoint into the model. Without one, the position is the start.
Position read_checkpoint(Run run, const Trainer& trainer);

void remove_checkpoint(Run run);

} // namespace fovea::train
