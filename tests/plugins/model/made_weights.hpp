// Weights and images made by a formula, which expected.py also gives to timm, torchvision and Hugging Face.
#pragma once

#include "tests/harness/harness.hpp"

#include <fovea/model.hpp>

namespace made {

using Shapes = std::map<std::string, std::vector<int>>;

/// Adds NAME.weight of this shape, and NAME.bias.
void add_affine(Shapes& shapes, const std::string& name, const std::vector<int>& shape);

/// A model's folder. It lasts as long as the object.
class Folder {
public:
    /// Each tensor named in `constants` holds that value throughout.
    explicit Folder(const Shapes& shapes, const std::string& config = "{}",
                    const std::map<std::string, float>& constants = {});

    /// `more` is further keys of the model's table, each after a comma.
    fovea::Model open(const std::string& more = {}) const;
    doctest::String refusal(const std::string& more = {}) const;

private:
    harness::Scratch scratch_;
};

/// A model with the formula's mean and std.
fovea::Model open(const harness::path& weights, const std::string& more);

class Images {
public:
    explicit Images(const fovea::Model& model, int count = 3);

    fovea::ConstBatch batch() const { return {values_.data(), count_, size_.height, size_.width}; }

private:
    int count_;
    fovea::Extent size_;
    std::vector<float> values_;
};

std::vector<float> logits(const fovea::Model& model, fovea::ConstBatch images);

/// Checks the outputs for three images.
void check_logits(const fovea::Model& model, const std::vector<double>& expected);

/// Sums of a layer's values, of its gradient's and of the input's gradient's, each weighted by a formula.
struct Fingerprints {
    double features;
    double gradient;
    double input_gradient;
};

void check_layer(const fovea::Model& model, const std::string& layer, const Fingerprints& expected);

/// What two steps of SGD on three images give.
struct Lesson {
    std::array<double, 2> losses;
    double input_gradient; ///< its fingerprint in the second step
    std::vector<double> logits;
};

void check_lesson(const fovea::Model& model, const Lesson& expected);

/// Checks that each image has the same outputs alone as in batches of many counts.
void check_rows_are_independent(const fovea::Model& model);

/// Checks that each coarse arithmetic comes near the logits, and gives an image the very same ones in any batch.
void check_estimates(const fovea::Model& model);

} // namespace made
