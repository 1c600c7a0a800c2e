// What `predict` and `evaluate` share: the model's outputs for each image, recorded and read back.
#pragma once

#include "pipeline/recorded.hpp"
#include "pipeline/setup.hpp"

namespace fovea::pipeline {

/// Gives further entries for the record of an image, which has this place in the predictor's last batch.
using Annotate = std::function<Value(const Loaded& image, std::size_t place)>;

/// Records the outputs of each image that has none yet.
void predict_images(Host host, Run run, Setup& setup, std::size_t batch_size, const Annotate& annotate = {});

class Predictions {
public:
    Predictions(Run run, const DecisionOptions& options);

    const Recorded& recorded() const { return recorded_; }
    const std::vector<Item>& items() const { return recorded_.items(); }
    const Decision& decision() const { return decision_; }
    std::span<const float> outputs(std::size_t image) const { return outputs_[image]; }
    /// An image's place in the Data of its run.
    std::size_t index(std::size_t image) const { return indices_[image]; }

    /// The answer's name; empty if the decision gives none.
    std::string predicted(std::size_t image) const;
    /// Of disease, by the calibrator; undefined without one.
    double probability(std::size_t image) const { return probabilities_[image]; }

    void write_images_csv() const;

private:
    std::vector<std::string> output_columns() const;
    std::vector<double> output_cells(std::size_t image) const;

    Run run_;
    std::vector<std::vector<float>> outputs_;
    std::vector<std::size_t> indices_;
    std::vector<double> probabilities_;
    Recorded recorded_;
    ModelInfo model_;
    Decision decision_;
    bool multi_label_;
};

} // namespace fovea::pipeline
