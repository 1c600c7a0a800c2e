#include "pipeline/decision.hpp"

#include "calibration/calibration.hpp"
#include "pipeline/names.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

namespace fovea::pipeline {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A probability that float32 rounded to 0 counts as the least that it can hold, so that margins stay finite.
double logarithm(double probability) {
    return std::log(std::max<double>(probability, std::numeric_limits<float>::denorm_min()));
}

double log_sum_exp(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

std::vector<double> softmax(std::vector<double> logits) {
    double total = -infinity;
    for (const double logit : logits) total = log_sum_exp(total, logit);
    for (double& logit : logits) logit = std::exp(logit - total);
    return logits;
}

} // namespace

std::optional<int> Decision::answer_for(const std::string& label) const {
    if (answers_.empty()) return std::nullopt;
    if (const auto index = find_name(classes_, label)) return answer_of_class_[*index];
    if (const auto index = find_name(answers_, label)) return static_cast<int>(*index);
    if (find_name(negatives_, label)) return answer_of_class_[0];
    if (open_) return answer_of_class_[1];
    // A multi-label table has a column of 0 and 1 for each disease.
    if (single_ && classes_.size() == 2 && (label == "0" || label == "1"))
        return answer_of_class_[label == "1" ? 1 : 0];
    return std::nullopt;
}

std::vector<double> Decision::logits(std::span<const float> outputs) const {
    if (single_) {
        const double output = score(outputs);
        return {0, probabilities_ ? logarithm(output) - logarithm(1 - output) : output};
    }
    std::vector<double> logits(outputs.begin(), outputs.end());
    if (!probabilities_) return logits;
    if (const double sum = std::reduce(logits.begin(), logits.end()); std::abs(sum - 1) > 0.05)
        throw InputError(fmt::format("the model's probabilities add up to {:.3g}, not 1\n"
                                     "if it is a multi-label model, pick one output with decision.select",
                                     sum));
    std::ranges::transform(logits, logits.begin(), logarithm);
    return logits;
}

double Decision::disease_score(std::span<const float> outputs) const {
    if (scores_) return score(outputs);
    const std::vector<double> of_classes = logits(outputs);
    double sound = -infinity;
    double diseased = -infinity;
    for (std::size_t i = 0; i < of_classes.size(); ++i) {
        double& side = healthy(answer_of_class_[i]) ? sound : diseased;
        side = log_sum_exp(side, of_classes[i]);
    }
    return diseased - sound;
}

std::optional<double> Decision::threshold() const {
    if (answers_.size() != 2 || !knows_health() || cuts_.size() > 1) return std::nullopt;
    return scores_ ? cuts_.front() : threshold_.value_or(0);
}

std::vector<double> Decision::class_probabilities(std::span<const float> outputs) const {
    return softmax(logits(outputs));
}

std::vector<double> Decision::answer_probabilities(std::span<const float> outputs) const {
    const std::vector<double> of_classes = class_probabilities(outputs);
    std::vector<double> sums(answers_.size());
    for (std::size_t i = 0; i < of_classes.size(); ++i) sums[answer_of_class_[i]] += of_classes[i];
    return sums;
}

std::vector<double> Decision::evidence(std::span<const float> outputs) const {
    std::vector<double> evidence(answers_.size(), -infinity);
    if (scores_) {
        // Minus the distance to the answer's nearest stretch of scores: 0 for the answer given.
        const double value = score(outputs);
        for (std::size_t i = 0; i < classes_.size(); ++i) {
            const double below = i == 0 ? 0 : cuts_[i - 1] - value;
            const double above = i == cuts_.size() ? 0 : value - cuts_[i];
            double& nearest = evidence[answer_of_class_[i]];
            nearest = std::max(nearest, -std::max({below, above, 0.0}));
        }
        return evidence;
    }
    const std::vector<double> of_classes = logits(outputs);
    for (std::size_t i = 0; i < of_classes.size(); ++i)
        evidence[answer_of_class_[i]] = log_sum_exp(evidence[answer_of_class_[i]], of_classes[i]);
    if (threshold_) evidence[healthy(0) ? 1 : 0] -= *threshold_;
    return evidence;
}

int Decision::answer(std::span<const float> outputs) const {
    // A value that lies on a cut or on the threshold belongs to what is above it.
    if (scores_) return answer_of_class_[std::ranges::upper_bound(cuts_, score(outputs)) - cuts_.begin()];
    const std::vector<double> all = evidence(outputs);
    if (threshold_ && all[0] == all[1]) return healthy(0) ? 1 : 0;
    return static_cast<int>(std::ranges::max_element(all) - all.begin());
}

Judgement Decision::judge(std::span<const float> outputs, int truth) const {
    std::vector<double> all = evidence(outputs);
    const double own = std::exchange(all.at(truth), -infinity);
    const auto rival = std::ranges::max_element(all);
    const double margin = own - *rival;
    return {margin, margin > 0 ? truth : static_cast<int>(rival - all.begin())};
}

std::string Decision::rule() const {
    if (answers_.empty()) return "a score, with no cut";
    const std::string among =
        answers_.size() > 12 ? fmt::format("{} classes", answers_.size()) : fmt::to_string(fmt::join(answers_, ", "));
    if (scores_) return fmt::format("{}, as the score is cut at {}", among, fmt::join(cuts_, ", "));
    if (!threshold_) return "the most probable of " + among;
    return fmt::format("{} from a probability of {:.6g} up, else {}", answers_[healthy(0) ? 1 : 0],
                       calibration::logistic(*threshold_), answers_[healthy(0) ? 0 : 1]);
}

} // namespace fovea::pipeline
