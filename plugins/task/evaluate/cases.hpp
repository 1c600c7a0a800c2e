#pragma once

#include "tasks/pipeline/records/predictions.hpp"

namespace fovea::evaluate {

/// An image's truth beside what the model made of it.
struct LabelledAnswer {
    std::size_t image = 0; ///< its place in the Predictions
    std::string label;
    int group = 0;
    int truth = 0;
    int answer = 0;
    std::vector<double> support = {};       ///< for each answer, a number that grows as the model leans to it
    std::vector<double> probabilities = {}; ///< for each answer; none from a score without a calibrator
    double margin = undefined;              ///< of the true answer
    double score = undefined;

    // Where the decision says what is healthy:
    bool diseased = false;
    bool flagged = false;
    double suspicion = undefined; ///< grows as the model leans to disease
    double disease_probability = undefined;
};

using LabelledAnswers = std::vector<LabelledAnswer>;

/// What the model is asked.
struct Evaluation {
    bool decides;                ///< false for a score with no cut, which only ranks
    pipeline::Decision decision; ///< for such a score, one that tells healthy labels from diseased ones
    bool knows_patients = false;
    std::optional<double> prevalence = {}; ///< in the clinic, for predictive values
    std::vector<int> grades = {};          ///< each answer's place among them; empty if their order is not known

    bool refers() const { return decides && decision.knows_health(); }
};

LabelledAnswers cases_of(const pipeline::Predictions& predictions, const Evaluation& question);
LabelledAnswers subset(const LabelledAnswers& cases, const std::vector<std::size_t>& images);

/// One value for each case.
template <class T, class Read> std::vector<T> column(const LabelledAnswers& cases, const Read& read) {
    std::vector<T> values;
    values.reserve(cases.size());
    for (const LabelledAnswer& each : cases) values.push_back(static_cast<T>(std::invoke(read, each)));
    return values;
}

} // namespace fovea::evaluate
