#include "tasks/pipeline/decision.hpp"

#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/ranges.h>

#include <cmath>

namespace fovea::pipeline {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double log_sum_exp(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// The logarithm of the sum of the exponentials of those that `counts` accepts by their index.
template <class Counts> double log_sum_exp(const std::vector<double>& logits, const Counts& counts) {
    double total = -infinity;
    for (std::size_t i = 0; i < logits.size(); ++i)
        if (counts(i)) total = log_sum_exp(total, logits[i]);
    return total;
}

} // namespace

std::optional<int> Decision::answer_for(const std::string& label) const {
    if (answers_.empty()) return std::nullopt;
    if (const auto index = find_name(classes_, label)) return answer_of_class_[*index];
    if (const auto index = find_name(answers_, label)) return static_cast<int>(*index);
    if (find_name(negatives_, label)) return answer_of_class_[0];
    if (open_) return answer_of_class_[1];
    // A multi-label table has a column of 0 and 1 for each disease.
    if (form_ == Form::single && classes_.size() == 2 && (label == "0" || label == "1"))
        return answer_of_class_[label == "1" ? 1 : 0];
    return std::nullopt;
}

std::vector<double> Decision::answer_logits(std::span<const float> outputs) const {
    const std::vector<double> of_classes = logits(outputs);
    std::vector<double> of_answers(answers_.size(), -infinity);
    for (std::size_t i = 0; i < of_classes.size(); ++i) {
        double& logit = of_answers[answer_of_class_[i]];
        logit = form_ == Form::multi_label ? std::max(logit, of_classes[i]) : log_sum_exp(logit, of_classes[i]);
    }
    return of_answers;
}

double Decision::log_odds(std::span<const float> outputs, const std::vector<bool>& healthy) const {
    const std::vector<double> of_classes = logits_for_probabilities(outputs);
    const auto diseased = [&](std::size_t i) { return !healthy.at(answer_of_class_[i]); };
    if (form_ != Form::multi_label)
        return log_sum_exp(of_classes, diseased) - log_sum_exp(of_classes, std::not_fn(diseased));
    double largest = -infinity;
    for (std::size_t i = 0; i < of_classes.size(); ++i)
        if (diseased(i)) largest = std::max(largest, of_classes[i]);
    return largest;
}

double Decision::disease_score(std::span<const float> outputs) const {
    if (scores_) return score(outputs);
    return log_odds(outputs, knows_health() ? healthy_ : std::vector<bool>(answers_.size()));
}

std::optional<double> Decision::threshold() const {
    if (answers_.size() != 2 || !knows_health() || cuts_.size() > 1) return std::nullopt;
    // Where a healthy class has a sigmoid of its own, that is the rival, and no fixed number.
    if (form_ == Form::multi_label && !none_class_) return threshold_;
    return scores_ ? cuts_.front() : threshold_.value_or(0);
}

std::vector<double> Decision::logits_for_probabilities(std::span<const float> outputs) const {
    std::vector<double> all = logits(outputs);
    if (none_class_) all.back() = -*std::max_element(all.begin(), all.end() - 1);
    return all;
}

std::vector<double> Decision::class_probabilities(std::span<const float> outputs) const {
    std::vector<double> all = logits_for_probabilities(outputs);
    const double total = form_ == Form::multi_label ? 0 : log_sum_exp(all, [](std::size_t) { return true; });
    for (double& each : all) each = form_ == Form::multi_label ? calibration::logistic(each) : std::exp(each - total);
    return all;
}

std::vector<double> Decision::answer_probabilities(std::span<const float> outputs) const {
    const std::vector<double> of_classes = class_probabilities(outputs);
    std::vector<double> of_answers(answers_.size());
    for (std::size_t i = 0; i < of_classes.size(); ++i) {
        double& sum = of_answers[answer_of_class_[i]];
        sum = form_ == Form::multi_label ? std::max(sum, of_classes[i]) : sum + of_classes[i];
    }
    return of_answers;
}

std::vector<double> Decision::answer_log_odds(std::span<const float> outputs) const {
    std::vector<double> all = answer_logits(outputs);
    if (form_ == Form::multi_label) {
        if (none_class_) all[answer_of_class_.back()] = -disease_score(outputs);
        return all;
    }
    // Taking a share off the total loses no digits unless it is the greatest share.
    const std::size_t top = std::ranges::max_element(all) - all.begin();
    const double others = log_sum_exp(all, [&](std::size_t i) { return i != top; });
    const double total = log_sum_exp(others, all[top]);
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] -= i == top ? others : total + std::log1p(-std::exp(all[i] - total));
    return all;
}

std::vector<double> Decision::past_cuts(std::span<const float> outputs) const {
    if (!scores_) return grade_logits(outputs);
    std::vector<double> distances = cuts_;
    for (double& distance : distances) distance = score(outputs) - distance;
    return distances;
}

std::vector<double> Decision::evidence(std::span<const float> outputs) const {
    if (ordered() && !threshold_) {
        // Minus the distance to the answer's nearest stretch between two cuts: 0 for the answer given.
        const std::vector<double> past = past_cuts(outputs);
        std::vector<double> evidence(answers_.size(), -infinity);
        for (std::size_t i = 0; i < classes_.size(); ++i) {
            const double below = i == 0 ? 0 : -past[i - 1];
            const double above = i == past.size() ? 0 : past[i];
            double& nearest = evidence[answer_of_class_[i]];
            nearest = std::max(nearest, -std::max({below, above, 0.0}));
        }
        return evidence;
    }
    std::vector<double> evidence = answer_logits(outputs);
    if (!threshold_) return evidence;
    if (form_ == Form::multi_label) evidence[healthy(0) ? 0 : 1] = 0;
    evidence[healthy(0) ? 1 : 0] -= *threshold_;
    return evidence;
}

int Decision::answer(std::span<const float> outputs) const {
    // A score on a cut, or a probability on the threshold, belongs to what is above it; an ordinal output must pass
    // 0.5.
    if (ordered() && !threshold_) {
        const auto passes = [&](double past) { return scores_ ? past >= 0 : past > 0; };
        return answer_of_class_[std::ranges::count_if(past_cuts(outputs), passes)];
    }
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
    if (threshold_)
        return fmt::format("{} from a probability of {:.6g} up, else {}", answers_[healthy(0) ? 1 : 0],
                           calibration::logistic(*threshold_), answers_[healthy(0) ? 0 : 1]);
    if (form_ == Form::ordinal) return among + ", by the number of outputs whose probability is above 0.5";
    if (form_ != Form::multi_label) return "the most probable of " + among;
    return fmt::format("the one of {} with the largest sigmoid{}", among,
                       none_class_ ? fmt::format(", and {} if none reaches 0.5", classes_.back()) : "");
}

} // namespace fovea::pipeline
