#pragma once

#include "shared_memory.hpp"
#include "tasks/images/augmenter.hpp"

namespace fovea::renderer {

/// Serves fovea.Augment.
class Augmentation {
public:
    /// `setup` has `augmentations`, and a model's keys `size`, `fit`, `interpolation`, `resizer` and `crop`.
    Augmentation(Host host, const Value& setup);

    Extent size() const { return fit_.size; }

    /// Replaces the photograph in `memory` by its picture. The request has the draw's `seed`, and the photograph's
    /// `height`, `width` and `dtype`. Integers lie as (height, width, 3), and floats as planes.
    Value answer(const Value& request, SharedMemory& memory) const;

private:
    Host host_;
    imaging::Fit fit_;
    pipeline::Augmenter augmenter_;
};

} // namespace fovea::renderer
