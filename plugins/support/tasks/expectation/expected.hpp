#pragma once

#include "tasks/pipeline/setup.hpp"

namespace fovea::expectation {

/// The outputs of the user's own pipeline, read from a table and matched to the images of a run.
class Expected {
public:
    Expected(const std::filesystem::path& file, const pipeline::Setup& setup);

    /// By the image's place in the data.
    const std::map<std::size_t, std::vector<double>>& rows() const { return rows_; }
    /// How many rows name no image of the run.
    std::size_t unpaired_rows() const { return unpaired_rows_; }
    /// "logits", "probabilities", "scores" or "answers".
    const std::string& form() const { return form_; }
    /// The difference that decoding and float rounding alone can make.
    double usual_tolerance() const;

    /// The model's outputs, put in the form of a row.
    std::vector<double> as_row(std::span<const float> outputs) const;

private:
    const pipeline::Decision* decision_;
    std::string form_;
    std::size_t unpaired_rows_ = 0;
    bool of_sigmoids_ = false; ///< the table has a column for each output, which has a sigmoid of its own
    bool last_only_ = false;   ///< the table has one column for a model of two classes
    std::map<std::size_t, std::vector<double>> rows_;
};

/// The largest difference between two rows.
double difference(std::span<const double> a, std::span<const double> b);

} // namespace fovea::expectation
