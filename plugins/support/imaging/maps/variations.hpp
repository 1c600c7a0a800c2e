// Many variations of one image, run through a model in batches.
#pragma once

#include <fovea/explainer.hpp>

namespace fovea::maps {

/// Calls `use(first, batch)` for `count` images of this extent, `most` at a time. `draw(index, image)` writes each, and
/// is called in order.
void in_batches(Host host, Extent extent, std::size_t count, int most,
                const std::function<void(std::size_t, Image)>& draw,
                const std::function<void(std::size_t, ConstBatch)>& use);

/// For each image, what the question is about: sum(outputs * target).
std::vector<double> responses(const Model& model, ConstBatch images, const Question& question);

} // namespace fovea::maps
