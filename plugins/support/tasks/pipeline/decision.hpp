#pragma once

#include "tasks/decision/criterion.hpp"

namespace fovea::pipeline {

using DecisionOptions = decision::Options;
using decision::Judgement;
using decision::Quantity;
using decision::Reference;

/// Turns a model's outputs into an answer and a margin, through a form, a rule and a criterion (see tasks/decision).
class Decision {
public:
    using Names = decision::Names;
    using Numbers = decision::Numbers;
    using Outputs = decision::Outputs;

    /// Throws an InputError if the options do not suit the model.
    Decision(const DecisionOptions& options, const ModelInfo& model);

    /// Whether the model gives a score, and so neither logits nor probabilities.
    bool scores() const { return form().scores; }
    /// Whether the classes are grades, in their order.
    bool ordered() const { return form().ordered; }
    /// Whether the classes' probabilities need not add up to 1.
    bool multi_label() const { return form().multi_label; }
    const Names& classes() const { return form().classes; }
    /// The output that `select` picks.
    std::optional<std::size_t> selected() const { return form().selected; }
    /// Classes, or groups of them. Empty for a mask, and for a score without cuts.
    const Names& answers() const { return rule_->answers; }
    /// The answer that is right for a label; nothing if the model does not know the label.
    std::optional<int> answer_for(const std::string& label) const { return rule_->answer_for(label); }

    /// Whether every label that is not healthy counts as diseased.
    bool takes_any_label() const { return form().open; }
    bool knows_health() const { return !rule_->healthy.empty(); }
    bool healthy(int answer) const { return knows_health() && rule_->healthy.at(answer); }

    int answer(Outputs outputs) const { return answers().empty() ? 0 : rule_->answer(outputs); }
    Judgement judge(Outputs outputs, const Reference& reference) const {
        return criterion_->judge(*rule_, outputs, reference);
    }
    Judgement judge(Outputs outputs, int truth) const { return judge(outputs, Reference{truth}); }
    /// What holds other outputs to these.
    Reference reference(Outputs outputs) const;
    /// What the criterion holds within a limit, if not the answer.
    std::optional<Quantity> quantity() const { return criterion_->quantity(); }
    /// Throws an InputError unless there is something that a perturbation could change.
    void require_criterion() const;
    /// What a record keeps of the outputs. Throws an InputError if they do not have the form.
    std::vector<float> kept(Outputs outputs) const;

    /// What a mask marks; empty unless the model gives one.
    const Names& structures() const { return form().structures; }
    bool segments() const { return !structures().empty(); }
    imaging::Mask mask(Outputs outputs) const { return form().mask(outputs); }
    /// The logit above which a pixel is marked.
    double mask_cut() const { return form().mask_cut; }

    double score(Outputs outputs) const { return form().score(outputs); }
    /// What a calibrator reads: the score, or a classifier's log odds of disease, for which it must know health.
    double disease_score(Outputs outputs) const;
    /// A classifier's log odds of the answers that are not marked as `healthy`.
    double log_odds(Outputs outputs, const std::vector<bool>& healthy) const;
    /// Where two answers part, on the scale of `disease_score`. Nothing unless one of them is the healthy one.
    std::optional<double> threshold() const;
    /// Sets that for a classifier.
    void refer_from(double log_odds) { rule_ = with_threshold(*rule_, log_odds); }
    const Numbers& cuts() const { return rule_->cuts; }
    /// One for each class.
    Numbers logits(Outputs outputs) const { return form().logits(outputs); }
    Numbers class_probabilities(Outputs outputs) const;
    /// One for each answer; the threshold does not move them.
    Numbers answer_probabilities(Outputs outputs) const;
    /// The same as log odds, by which to rank: they still differ where the probabilities have rounded to 1.
    Numbers answer_log_odds(Outputs outputs) const;

    /// Where each of several outputs has a sigmoid of its own, their names; else empty.
    const Names& sigmoids() const { return form().sigmoids; }
    /// Each output before its sigmoid.
    Numbers sigmoid_logits(Outputs outputs) const { return form().sigmoid_logits(outputs); }
    /// A weight for each of so many outputs, such that their sum rises as the model leans to the class.
    std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const {
        return form().output_weights(chosen, outputs);
    }

    /// The rule in words, such as "refer from a probability of 0.2 up".
    std::string rule() const { return rule_->in_words() + criterion_->in_words(); }

private:
    const decision::Form& form() const { return *rule_->form; }

    std::shared_ptr<const decision::Rule> rule_;
    std::shared_ptr<const decision::Criterion> criterion_;
};

} // namespace fovea::pipeline
