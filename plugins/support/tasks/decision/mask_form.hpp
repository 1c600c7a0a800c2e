#pragma once

#include "tasks/decision/form.hpp"

namespace fovea::decision {

/// A plane of logits for each channel: one alone, a sigmoid for each of several, or a softmax of which one channel is
/// the background. Planes that lie wholly within 0..1 are probabilities, for as logits they would mark every pixel.
struct MaskForm : Form {
    MaskForm(const Options& options, const ModelInfo& model);

    imaging::Mask mask(Outputs outputs) const override;
    /// The mean of each channel. Throws an InputError if the outputs speak against a softmax that was only assumed.
    std::vector<float> kept(Outputs outputs) const override;

    Extent size;
    Names channels;
    std::vector<std::size_t> channel_of_structure;
    bool softmax = false;
    bool softmax_assumed = false;
};

} // namespace fovea::decision
