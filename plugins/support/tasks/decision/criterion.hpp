// The third part of a decision: by what margin an answer still holds. A search sees nothing else.
#pragma once

#include "tasks/decision/rule.hpp"

#include <fovea/record.hpp>

namespace fovea::decision {

/// What outputs are held to: the truth, or what the model gave for the clean photograph.
struct Reference {
    int answer = 0;
    double score = undefined;
    imaging::Mask mask = {};
};

struct Judgement {
    double margin = undefined; ///< of the true answer; at or below 0 the answer is changed
    int answer = 0;
    double value = undefined; ///< of the criterion's quantity
};

/// A number that is held within a limit, where the model gives no class.
struct Quantity {
    std::string key; ///< "dice" or "score"
    double limit = undefined;

    /// The answers of its judgements. The reference has the first.
    static Names answers() { return {"acceptable", "unacceptable"}; }
    std::string title() const { return key == "dice" ? "Dice" : "Score"; }

    FOVEA_RECORD(Quantity, key, limit)
};

struct Criterion {
    virtual ~Criterion() = default;
    virtual Judgement judge(const Rule& rule, Outputs outputs, const Reference& reference) const = 0;
    virtual std::optional<Quantity> quantity() const { return std::nullopt; }
    /// What it adds to the words of the rule.
    virtual std::string in_words() const { return ""; }
};

std::shared_ptr<const Criterion> criterion_of(const Options& options, const Form& form);

} // namespace fovea::decision
