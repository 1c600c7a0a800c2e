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
/// Outputs give one logit for each class, or one score that cuts divide into classes. A single logit z counts as the
/// two classes 0 and z. The classes of a multi-label model each have a sigmoid, and the largest wins. An ordinal
/// model's grade is the number of its sigmoids above 0.5. An answer is a class, or a group of them.
class Decision {
public:
    /// Throws an InputError if the options do not suit the model.
    Decision(const DecisionOptions& options, const ModelInfo& model);

    /// Whether the model gives a score, and so neither logits nor probabilities.
    bool scores() const { return scores_; }
    /// Whether the classes are grades, in their order.
    bool ordered() const { return scores_ || form_ == Form::ordinal; }
    /// Whether the classes' probabilities need not add up to 1.
    bool multi_label() const { return form_ == Form::multi_label; }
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
    /// A classifier's log odds of the answers that are not marked as `healthy`.
    double log_odds(std::span<const float> outputs, const std::vector<bool>& healthy) const;
    /// Where two answers part, on the scale of `disease_score`. Nothing unless one of them is the healthy one.
    std::optional<double> threshold() const;
    /// Sets that for a classifier.
    void refer_from(double log_odds) { threshold_ = log_odds; }
    /// One for each class.
    std::vector<double> logits(std::span<const float> outputs) const;
    std::vector<double> class_probabilities(std::span<const float> outputs) const;
    /// One for each answer; the threshold does not move them.
    std::vector<double> answer_probabilities(std::span<const float> outputs) const;
    /// The same as log odds, by which to rank: they still differ where the probabilities have rounded to 1.
    std::vector<double> answer_log_odds(std::span<const float> outputs) const;

    /// Where each of several outputs has a sigmoid of its own, their names; else empty.
    const std::vector<std::string>& sigmoids() const { return sigmoids_; }
    /// Each output before its sigmoid.
    std::vector<double> sigmoid_logits(std::span<const float> outputs) const;
    /// A weight for each of so many outputs, such that their sum rises as the model leans to the class.
    std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const;

    /// The rule in words, such as "refer from a probability of 0.2 up".
    std::string rule() const;

private:
    enum class Form { softmax, single, multi_label, ordinal };

    void name_grades(const ModelInfo& model);
    void name_classes(const DecisionOptions& options, const ModelInfo& model);
    void name_sides(const DecisionOptions& options, const std::vector<std::string>& given);
    void name_labels(const DecisionOptions& options);
    void group_classes(const DecisionOptions& options);
    void mark_healthy(const DecisionOptions& options);
    void place_threshold(const DecisionOptions& options);
    /// For each answer, a number that is greatest for the answer given, and whose differences are margins.
    std::vector<double> evidence(std::span<const float> outputs) const;
    /// Those of each answer's classes together: the largest for a multi-label model, else the log of the sum of the
    /// odds.
    std::vector<double> answer_logits(std::span<const float> outputs) const;
    /// As `logits`, but the class "none" is as probable as the largest sigmoid is not.
    std::vector<double> logits_for_probabilities(std::span<const float> outputs) const;
    /// Of an ordinal model: the log odds that each grade but the lowest is reached. They fall.
    std::vector<double> grade_logits(std::span<const float> outputs) const;
    /// For ordered classes: how far the outputs lie above each cut.
    std::vector<double> past_cuts(std::span<const float> outputs) const;

    bool scores_;
    bool probabilities_;
    Form form_ = Form::softmax;
    bool none_class_ = false; ///< a multi-label model's last class stands for no output, and has the logit 0
    bool open_ = false; ///< the classes are just healthy and diseased, so any label that is not healthy is diseased
    std::optional<std::size_t> selected_;
    std::optional<double> threshold_; ///< in log odds
    std::vector<double> cuts_;
    std::vector<std::string> classes_;
    std::vector<std::string> answers_;
    std::vector<std::string> sigmoids_;
    std::vector<int> answer_of_class_;
    std::vector<bool> healthy_;
    std::vector<std::string> negatives_; ///< further labels of the first of two classes
};

} // namespace fovea::pipeline
