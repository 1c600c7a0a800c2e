// What the task `adapt` fits, and the model `adapted` applies.
#pragma once

#include "tasks/pipeline/decision.hpp"

#include <fovea/model.hpp>
#include <fovea/record.hpp>

namespace fovea::home {

/// In an adapted model's folder: the head, and the folder of the network beneath it.
inline constexpr const char* head_file = "adapted.json";
inline constexpr const char* base_folder = "base";

using Numbers = std::vector<double>;

/// The log odds of disease, as a linear function of what a network gives. A new threshold is a head without layers.
struct Head {
    std::vector<std::string> layers = {}; ///< it reads the mean of each of their channels; without any, the score
    Numbers weights = {};
    double offset = 0;

    double operator()(const Numbers& inputs) const;

    FOVEA_RECORD(Head, layers, weights, offset)
};

/// How the outputs of a network fall into a healthy and a diseased side.
struct Sides {
    std::string select = {};
    std::vector<bool> healthy = {};        ///< for each of the network's classes
    std::vector<std::string> answers = {}; ///< the names of the two sides, the healthy one first

    FOVEA_RECORD(Sides, select, healthy, answers)
};

/// The whole of `head_file`.
struct Adaptation {
    int format = 1;
    Value base = {}; ///< the table of the network, with `weights` as seen from the file
    std::string base_hash = {};
    Sides sides = {};
    Head head = {};

    /// `base`, for a file that lies in this folder.
    Value base_in(const std::filesystem::path& folder) const;

    FOVEA_RECORD(Adaptation, format, base, base_hash, sides, head)
};

/// A network, as a head reads it.
class Base {
public:
    Base(Model model, Sides sides);

    const Model& model() const { return model_; }
    /// For each image, the inputs of a head with these layers.
    std::vector<Numbers> inputs(ConstBatch images, const std::vector<std::string>& layers) const;

    /// The network's own, if it has one softmax; else the two answers.
    const std::vector<std::string>& classes() const { return keeps_classes() ? decision_.classes() : sides_.answers; }
    /// A logit for each of `classes`. The head says how the two sides stand, and the network how each is shared out.
    void forward(ConstBatch images, const Head& head, std::span<float> logits) const;

private:
    bool keeps_classes() const { return !decision_.scores() && !decision_.multi_label(); }
    std::vector<std::vector<float>> outputs(ConstBatch images) const;

    Model model_;
    Sides sides_;
    pipeline::Decision decision_;
};

} // namespace fovea::home
