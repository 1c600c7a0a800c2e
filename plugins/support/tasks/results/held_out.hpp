// The answers that a model gives in training, for images that it does not learn from.
#pragma once

#include "tasks/results/recorded_answers.hpp"

namespace fovea::results {

/// Makes a table of answers from a detector's scores, or from a classifier's logits.
class HeldOut {
public:
    /// Without `classes` the model is a detector, for which no `healthy` label means that all are.
    HeldOut(const std::vector<std::string>& classes, std::vector<std::string> healthy);

    void add(const Item& item, const std::string& hash, std::vector<float> outputs);
    AnswerTable finish() &&;

private:
    std::vector<std::string> healthy_;
    std::optional<pipeline::Decision> decision_; ///< of a classifier
    AnswerTable table_;
};

/// Of the parts "validation" and "test" of a `train` run, those that its model was asked about.
std::map<std::string, AnswerTable> held_out_parts(Run run, const std::vector<std::string>& healthy);

} // namespace fovea::results
