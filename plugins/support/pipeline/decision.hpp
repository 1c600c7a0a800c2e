#pragma once

#include <fovea/model_info.hpp>

#include <span>

namespace fovea::pipeline {

/// The [decision] table: how a deployed model's outputs become its answer.
struct DecisionOptions {
    std::vector<std::string> healthy;
    std::map<std::string, std::vector<std::string>> groups;
    std::optional<double> threshold;
    std::string select;
    std::vector<double> cuts;

    static void declare(Params<DecisionOptions>& params);
};

struct Judgement {
    double margin = undefined; ///< of the true answer; at or below 0 the answer is changed
    int answer = 0;
};

/// Turns a model's outputs into an answer and a margin.
///
/// Outputs give one logit for each class (a single logit z counts as the two classes 0 and z), or one score that
/// cuts divide into classes. An answer is a class, or a group of them.
class Decision {
public:
    /// Throws an InputError if the options do not suit the model.
    Decision(const DecisionOptions& options, const ModelInfo& model);

    /// Whether the model gives a score, and so neither logits nor probabilities.
    bool scores() const { return scores_; }
    const std::vector<std::string>& classes() const { return classes_; }
    /// The output that `select` picks.
    std::optional<std::size_t> selected() const { return selected_; }
    /// Empty for a score without cuts, which answers nothing.
    const std::vector<std::string>& answers() const { return answers_; }
    /// The answer that is right for a label; nothing if the model does not know the label.
    std::optional<int> answer_for(const std::string& label) const;

    /// Whether every label that is not healthy counts as diseased.
    bool takes_any_label() const { return open_; }
    bool knows_health() const { return !healthy_.empty(); }
    bool healthy(int answer) const { return knows_health() && healthy_.at(answer); }

    int answer(std::span<const float> outputs) const;
    Judgement judge(std::span<const float> outputs, int truth) const;

    double score(std::span<const float> outputs) const { return outputs[selected_.value_or(0)]; }
    /// What a calibrator reads: the score, or a classifier's log odds of disease, for which it must know health.
    double disease_score(std::span<const float> outputs) const;
    /// Where two answers part, on the scale of `disease_score`. Nothing unless one of them is the healthy one.
    std::optional<double> threshold() const;
    /// Sets that for a classifier.
    void refer_from(double log_odds) { threshold_ = log_odds; }
    /// One for each class.
    std::vector<double> logits(std::span<const float> outputs) const;
    std::vector<double> class_probabilities(std::span<const float> outputs) const;
    /// One for each answer; the threshold does not move them.
    std::vector<double> answer_probabilities(std::span<const float> outputs) const;

    /// The rule in words, such as "refer from a probability of 0.2 up".
    std::string rule() const;

private:
    void name_classes(const DecisionOptions& options, const ModelInfo& model);
    void group_classes(const DecisionOptions& options);
    void mark_healthy(const DecisionOptions& options);
    void place_threshold(const DecisionOptions& options);
    /// For each answer, a number that is greatest for the answer given, and whose differences are margins.
    std::vector<double> evidence(std::span<const float> outputs) const;

    bool scores_;
    bool probabilities_;
    bool single_ = false; ///< one output decides
    bool open_ = false;   ///< the classes are just healthy and diseased, so any label that is not healthy is diseased
    std::optional<std::size_t> selected_;
    std::optional<double> threshold_; ///< in log odds
    std::vector<double> cuts_;
    std::vector<std::string> classes_;
    std::vector<std::string> answers_;
    std::vector<int> answer_of_class_;
    std::vector<bool> healthy_;
    std::vector<std::string> negatives_; ///< further labels of the first of two classes
};

} // namespace fovea::pipeline
