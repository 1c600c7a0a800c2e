#pragma once

#include "tasks/images/stages.hpp"

namespace fovea::pipeline {

/// Applies perturbations in their order, each with its `probability` and at a uniform point of its box.
class Augmenter {
public:
    struct Step {
        std::size_t index = 0; ///< of the augmentation
        std::vector<double> theta = {};
        std::uint64_t seed = 0;
    };
    using Draw = std::vector<Step>;

    explicit Augmenter(std::vector<Perturbation> augmentations);

    bool may_act_at_camera() const { return at_camera_ > 0; }
    Draw draw(std::uint64_t seed) const;
    /// Whether the draw needs the image's working copy.
    bool at_camera(const Draw& draw) const { return !draw.empty() && draw.front().index < at_camera_; }
    /// Many threads may call it at once.
    Picture apply(const Loaded& image, const imaging::Fit& fit, const Draw& draw) const;

private:
    std::vector<Perturbation> augmentations_;
    std::size_t at_camera_; ///< how many of them, from the first, act before the fit
};

} // namespace fovea::pipeline
