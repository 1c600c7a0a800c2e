// Whether to rely on the model's answer for one photograph, in a word and a reason.
#pragma once

#include "tasks/pipeline/records/predictions.hpp"
#include "tasks/search/plan.hpp"

namespace fovea::predict {

struct Trust {
    /// In the order in which a person should look at them.
    enum class Level { ungradable, fragile, unsure, steady };

    Level level;
    std::string reason;

    std::string_view word() const;
};

/// What the setup's record must hold of the searches for `trust_of`.
Value describe_searches(const pipeline::Plan& plan);

/// One for each of the predictions' items; none if the run has neither a quality check nor a search.
std::vector<Trust> trust_of(const pipeline::Predictions& predictions);

/// Adds the figure `trust`, a table of the counts, and a sentence at the end of the finding.
void add_trust(const std::vector<Trust>& trust, Summary& summary);

} // namespace fovea::predict
