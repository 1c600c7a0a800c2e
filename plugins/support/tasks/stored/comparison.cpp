#include "tasks/stored/comparison.hpp"

#include "tasks/pipeline/records/latest.hpp"
#include "tasks/results/answers.hpp"

namespace fovea::stored {
namespace {

/// The scores that format 1 kept do not give every figure that ranks, so none is given.
results::AnswerTable table_of_format_1(const Value& run) {
    results::AnswerTable table{run.as<results::Question>()};
    table.question.decides = !table.question.answers.empty();
    for (const Value& eye : run["eyes"].items()) {
        results::Answer& answer = table.answers.emplace_back(eye.as<results::Answer>());
        for (std::size_t i = 0; i < eye["verdicts"].size(); ++i)
            answer.findings.push_back(Value::table({{"verdict", eye["verdicts"].at(i)}, {"answer", eye["worst"].at(i)}})
                                          .as<results::Finding>());
        answer.right = answer.findings.empty() ? answer.predicted == answer.truth
                                               : answer.findings.front().verdict != results::Verdict::wrong;
    }
    results::number_patients(table);
    return table;
}

} // namespace

std::vector<Value> compared_runs(Run run) {
    const Value listing = pipeline::latest_record(run, comparison_prefix);
    refuse_newer_format(listing, comparison_format, "the comparison");
    std::vector<Value> runs;
    for (const Value& key : listing["runs"].items()) {
        Value& record = runs.emplace_back(run.find(key.text()));
        if (listing.has("format")) continue;
        record.set("table", table_of_format_1(record)).set("bounded", std::vector(record["cases"].size(), true));
    }
    return runs;
}

} // namespace fovea::stored
