// The second part of a decision: how a form's reading becomes an answer.
#pragma once

#include "tasks/decision/form.hpp"

namespace fovea::decision {

/// As it stands, the answer with the greatest logit. An answer is a class, or a group of them.
struct Rule {
    Rule(const Options& options, std::shared_ptr<const Form> read);
    virtual ~Rule() = default;

    /// For each answer, a number that is greatest for the answer given, and whose differences are margins.
    virtual Numbers evidence(Outputs outputs) const { return of_answers(form->logits(outputs)); }
    virtual int answer(Outputs outputs) const;
    /// Where a healthy answer and a diseased one part, as a score or the log odds of disease, if that is a fixed
    /// number.
    virtual std::optional<double> threshold() const;
    virtual std::string in_words() const;

    Numbers of_answers(const Numbers& logits) const { return form->merged(logits, answer_of_class, answers.size()); }
    std::optional<int> answer_for(const std::string& label) const;

    std::shared_ptr<const Form> form;
    Names answers;
    std::vector<int> answer_of_class;
    std::vector<bool> healthy; ///< by answer; empty if that is not known
    Numbers cuts;              ///< of a score
};

/// Throws an InputError if the options do not suit the form.
std::shared_ptr<const Rule> rule_of(const Options& options, std::shared_ptr<const Form> form);

/// The rule that gives the diseased one of two answers from these log odds up.
std::shared_ptr<const Rule> with_threshold(const Rule& rule, double log_odds);

} // namespace fovea::decision
