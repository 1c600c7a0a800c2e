// Whether to rely on the model's answer for one photograph, in a word and a reason.
#pragma once

#include "tasks/results/recorded_answers.hpp"
#include "tasks/search/plan.hpp"

namespace fovea::predict {

/// The latest record under it holds the photographs of home, if that is known.
inline constexpr const char* home_prefix = "home/";

struct Trust {
    /// In the order in which a person should look at them.
    enum class Level { ungradable, unfamiliar, fragile, unsure, steady };

    Level level;
    std::string reason;

    std::string_view word() const;
};

/// What the setup's record must hold of the searches for `trust_of`.
Value describe_searches(const pipeline::Plan& plan);

/// By the photograph's place in the data.
using Trusts = std::map<std::size_t, Trust>;

/// One for each assessed photograph; none if the run has no quality check, search or home.
Trusts trust_of(const results::RecordedAnswers& answers);

/// `trust` and `reason`, unless there is none.
std::vector<results::RecordedAnswers::Column> trust_columns(const Trusts& trust);

/// Adds the figure `trust`, a table of the counts, and a sentence at the end of the finding.
void add_trust(Summary& summary, const Trusts& trust, bool knows_home);

} // namespace fovea::predict
