// The model's outputs for each image, as `predict` and `evaluate` recorded them.
#pragma once

#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

class Predictions {
public:
    /// A further column of images.csv.
    struct Column {
        std::string name;
        std::function<Value(std::size_t image)> cell;
    };

    Predictions(Run run, const DecisionOptions& options, Rejected rejected = Rejected::left_out);

    const ImageRecords& recorded() const { return recorded_; }
    const std::vector<Item>& items() const { return recorded_.items(); }
    const Decision& decision() const { return decision_; }
    std::span<const float> outputs(std::size_t image) const { return records_[image].prediction.outputs; }
    const ImageRecord& record(std::size_t image) const { return records_[image]; }
    /// An image's place in the Data of its run.
    std::size_t index(std::size_t image) const { return records_[image].index; }

    /// The answer's name; empty if the decision gives none.
    std::string predicted(std::size_t image) const;
    /// Of disease, by the calibrator; undefined without one.
    double probability(std::size_t image) const { return records_[image].prediction.probability.value_or(undefined); }

    /// True without a quality check.
    bool gradable(std::size_t image) const { return records_[image].grading.gradable; }

    /// A column `reason` among `further` stands in for the reasons of the check or the model.
    void write_images_csv(std::vector<Column> further = {}) const;

private:
    std::vector<std::string> output_columns() const;
    std::vector<double> output_cells(std::size_t image) const;

    Run run_;
    std::vector<ImageRecord> records_;
    ImageRecords recorded_;
    Decision decision_;
};

} // namespace fovea::pipeline
