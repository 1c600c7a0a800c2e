// From each form of outputs to one logit for each class.
#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/decision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::pipeline {
namespace {

/// A probability that float32 rounded to 0 counts as the least that it can hold, so that margins stay finite.
double logarithm(double probability) {
    return std::log(std::max<double>(probability, std::numeric_limits<float>::denorm_min()));
}

double log_sigmoid(double logit) {
    return std::min(logit, 0.0) - std::log1p(std::exp(-std::abs(logit)));
}

/// The logarithm of each grade's probability, which is the difference of two neighbouring sigmoids.
std::vector<double> grade_log_probabilities(const std::vector<double>& reached) {
    std::vector<double> logs{log_sigmoid(-reached.front())};
    for (std::size_t i = 1; i < reached.size(); ++i)
        logs.push_back(log_sigmoid(reached[i - 1]) + log_sigmoid(-reached[i]) +
                       logarithm(-std::expm1(reached[i] - reached[i - 1])));
    logs.push_back(log_sigmoid(reached.back()));
    return logs;
}

std::vector<double> logarithms(std::vector<double> probabilities) {
    if (const double sum = std::reduce(probabilities.begin(), probabilities.end()); std::abs(sum - 1) > 0.05)
        throw InputError(fmt::format("the model's probabilities add up to {:.3g}, not 1\nset model.problem = "
                                     "\"multi-label\" if each class has a sigmoid, or \"ordinal\" if each output says "
                                     "that a grade is reached",
                                     sum));
    std::ranges::transform(probabilities, probabilities.begin(), logarithm);
    return probabilities;
}

} // namespace

std::vector<double> Decision::sigmoid_logits(std::span<const float> outputs) const {
    std::vector<double> logits(outputs.begin(), outputs.end());
    if (probabilities_)
        for (double& each : logits) each = logarithm(each) - logarithm(1 - each);
    return logits;
}

// Counting the outputs above 0.5 takes no notice of their order, so they are sorted. If there is one for the lowest
// grade too, the count is one too many, and the greatest is dropped.
std::vector<double> Decision::grade_logits(std::span<const float> outputs) const {
    std::vector<double> reached = sigmoid_logits(outputs);
    std::ranges::sort(reached, std::greater());
    if (reached.size() == classes_.size()) reached.erase(reached.begin());
    return reached;
}

std::vector<double> Decision::logits(std::span<const float> outputs) const {
    if (form_ == Form::single) return {0, sigmoid_logits(outputs)[selected_.value_or(0)]};
    if (form_ == Form::ordinal) return grade_log_probabilities(grade_logits(outputs));
    if (form_ == Form::softmax) {
        const std::vector<double> given(outputs.begin(), outputs.end());
        return probabilities_ ? logarithms(given) : given;
    }
    std::vector<double> logits = sigmoid_logits(outputs);
    if (none_class_) logits.push_back(0);
    return logits;
}

std::vector<float> Decision::output_weights(std::size_t chosen, std::size_t outputs) const {
    std::vector<float> weights(outputs);
    if (form_ == Form::single) {
        weights[selected_.value_or(0)] = chosen == 0 ? -1 : 1;
    } else if (form_ == Form::ordinal) {
        // The output that says that the grade is reached; for the lowest grade, that the next one is not.
        weights[std::max<std::size_t>(chosen, 1) + outputs - classes_.size()] = chosen == 0 ? -1 : 1;
    } else if (chosen == outputs) {
        std::ranges::fill(weights, -1.0F);
    } else {
        weights[chosen] = 1;
    }
    return weights;
}

} // namespace fovea::pipeline
