#pragma once

#include "numerics/metrics/estimates.hpp"

namespace fovea::train {

/// A detector's score, or the logarithm of each class's probability.
using Answer = std::vector<double>;

/// The place of a classifier's most probable class.
int predicted(const Answer& answer);

/// Held-out images, each with the truth and the model's answer, to be marked.
class HeldOutResults {
public:
    explicit HeldOutResults(bool detector) : detector_(detector) {}

    /// `truth` is the image's class; for a detector, 1 if it is diseased and otherwise 0.
    void add(int truth, Answer answer, const std::string& source, int patient = 0);

    /// The figures without intervals; under `sources`, those of each source, if there are several.
    Value figures() const;
    /// The figures with their intervals. The first is the one to quote.
    metrics::Estimates estimates(const std::string& name, std::uint64_t seed) const;
    blocks::Matrix confusion(const std::string& title, const std::vector<std::string>& classes) const;

private:
    struct Row {
        int truth;
        Answer answer;
        std::string source;
        int patient;
    };

    std::vector<std::string> keys() const;
    /// What gives a figure for each key, from any weights of the rows.
    std::function<std::vector<double>(metrics::Weights)> marker() const;

    bool detector_;
    std::vector<Row> rows_;
};

} // namespace fovea::train
