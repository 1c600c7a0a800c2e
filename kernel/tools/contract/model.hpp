#pragma once

#include "kernel/tools/contract/kinds.hpp"

#include <fovea/abi/model.h>
#include <fovea/model_info.hpp>

namespace fovea::kernel::contract {

/// A model under test, as it was described when this was made.
struct Network {
    explicit Network(TestedPlugin instance);

    /// How many images there are.
    int count(const Values& images) const { return static_cast<int>(images.size() / (3 * info.size.area())); }
    Buffer batch(const Values& images) const;
    Values forward(const Values& images) const;

    TestedPlugin subject;
    ModelInfo info;
};

/// What `compute` gives for an image must be the same alone as in a batch.
void expect_independent_rows(Extent size, const std::function<Values(const Values& images)>& compute);

/// The features, the gradient, the map and the estimates, where the model offers them.
void check_insides(const Checks& checks, const Network& network);

/// Returns the model that it trained, if any.
std::optional<Network> check_training(const Checks& checks, TestHost& test_host, const Network& network);

} // namespace fovea::kernel::contract
