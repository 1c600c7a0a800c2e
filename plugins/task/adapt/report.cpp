#include "report.hpp"

#include "numerics/metrics/wording.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::adapt {
namespace {

using results::Rows;

/// With the answers that these scores give.
Rows scored(const Rows& labelled, const Numbers& scores) {
    Rows rows = labelled;
    for (std::size_t i = 0; results::Row& row : rows.all) {
        row.suspicion = scores.at(i++);
        row.referred = row.suspicion > 0;
        row.right = row.referred == row.diseased;
        row.predicted = row.right ? row.truth : 1 - row.truth;
    }
    return rows;
}

blocks::Estimate gain_of(const Rows& before, const Rows& after, std::uint64_t seed) {
    const results::Figure& figure = *results::NamedFigure("balanced_accuracy").figure;
    return metrics::bootstrap(before.size(), before.patients(), seed,
                              [then = figure.over(before), now = figure.over(after)](metrics::Weights weights) {
                                  return Numbers{now(weights) - then(weights)};
                              })
        .front();
}

} // namespace

Summary report(const Rows& labelled, const Choice& choice, std::uint64_t seed) {
    const results::Keys keys{"balanced_accuracy", "sensitivity", "specificity"};
    Value tried;
    for (const Trial& trial : choice.trials) tried.set(trial.name, measure(scored(labelled, trial.scores), keys, seed));
    const bool changed = choice.kept > 0;
    const Rows before = scored(labelled, choice.trials.front().scores);
    const Rows after = changed ? scored(labelled, choice.honest) : before;
    const blocks::Estimate gain = gain_of(before, after, seed);
    const std::string& kept = choice.trials.at(choice.kept).name;
    const Value both = Value::table({{"before", tried.at(0)}, {"after", measure(after, keys, seed)}});

    const std::string labels = pipeline::counted(labelled.size(), "label");
    const std::string finding =
        changed ? fmt::format("Kept: {}. Out of fold on {}, the balanced accuracy goes from {} to {}.", kept, labels,
                              metrics::percent(both["before"]["balanced_accuracy"].number()),
                              results::in_words(both["after"], "balanced_accuracy"))
                : fmt::format("Kept: nothing. On {}, no change is shown to beat the balanced accuracy of {}, so model/ "
                              "answers as the "
                              "model did.",
                              labels, results::in_words(both["before"], "balanced_accuracy"));
    Summary summary{"Adapting to a clinic",
                    Value::table({{"kept", kept},
                                  {"labelled", labelled.size()},
                                  {"gain", gain.value},
                                  {"intervals", Value::table({{"gain", Value::list({gain.low, gain.high})}})},
                                  {"tried", tried}})
                        .update(both),
                    {blocks::Text{finding, "finding"}},
                    results::rows_named("Model", both)
                        .of(keys, "", "Each patient is scored by a choice and a fit that were made without them.")};
    results::add(
        summary,
        {summary.table, blocks::Heading{"What was tried"},
         results::rows_named("Change", tried)
             .of(keys, "",
                 "Out of fold. The best of several rows is a little flattered; the row \"after\" above is not.")});
    summary.table.caption = finding;
    return summary;
}

} // namespace fovea::adapt
