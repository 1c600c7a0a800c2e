// What `adapt` asks of the network.
#pragma once

#include "fitting.hpp"
#include "tasks/pipeline/setup.hpp"
#include "tasks/results/rows.hpp"

#include <fovea/trainer.hpp>

namespace fovea::adapt {

/// The last layer, after the last that the model recommends for features. None if it shows no layers.
std::vector<std::string> layers_for_head(const Model& model);

/// What a head with these layers reads of each of the labelled rows.
Examples examples_of(Host host, const pipeline::Setup& setup, const home::Base& base,
                     const std::vector<std::string>& layers, const results::Rows& labelled);

/// A copy of the network, whose batch norms have the statistics of these photographs. Nothing if it has none, or
/// cannot learn.
std::optional<Trainer> renormalised(Host host, const pipeline::Setup& setup, const results::Rows& photographs,
                                    std::uint64_t seed);

} // namespace fovea::adapt
