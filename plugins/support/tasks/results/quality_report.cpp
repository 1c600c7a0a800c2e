#include "tasks/results/quality_report.hpp"

#include "numerics/metrics/wording.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/tables.hpp"

#include <fmt/ranges.h>

namespace fovea::results {
namespace {

std::string picture_of(const Answer& rejected) {
    return fmt::format("rejected/{}.jpg", rejected.index);
}

/// The clearest case first.
Rows rejected_in(const RecordedAnswers& answers) {
    Rows rejected = answers.rows().with(Status::rejected);
    std::ranges::stable_sort(rejected.all, std::greater(), [](const Row& row) { return row.of->quality_margin; });
    return rejected;
}

/// The clearest case of each reason, then the next of each, and so on.
std::vector<const Answer*> examples_of(const Rows& rejected) {
    constexpr std::size_t most_shown = 12;
    std::map<std::string, int> seen;
    std::multimap<int, const Answer*> by_round;
    for (const Row& row : rejected) by_round.emplace(seen[row.of->reason.value_or("")]++, row.of);
    std::vector<const Answer*> examples;
    for (const auto& [round, each] : by_round)
        if (examples.size() < most_shown) examples.push_back(each);
    return examples;
}

std::string rejections_in_words(const Value& figures) {
    if (figures["rejected"] == 0) return "The quality check passes every photograph.";
    std::vector<std::string> parts;
    for (const std::string& reason : figures["reasons"].keys())
        parts.push_back(fmt::format("{} {}", figures["reasons"][reason].number(), reason));
    return fmt::format("The quality check rejects {} of {} ({}){}{}.", figures["rejected"].number(),
                       pipeline::counted(figures["images"].as<std::size_t>(), "photograph"),
                       metrics::percent(figures["rejected_share"].number()), parts.empty() ? "" : ": ",
                       fmt::join(parts, ", "));
}

void list_rejected(Summary& summary, Run run, const Rows& rejected) {
    for (const Answer* each : examples_of(rejected)) {
        const std::string reason = each->reason.value_or("");
        if (std::filesystem::exists(run.directory() / picture_of(*each)))
            add(summary,
                {blocks::Pictures{each->item.name,
                                  {{picture_of(*each), reason.empty() ? "Rejected" : "Rejected: " + reason}}}});
    }
    blocks::Table table{"Rejected photographs",
                        {{"Image"}, {"Label"}, {"Reason"}, {"Margin", "number", "how far past the check's threshold"}}};
    for (const Row& row : rejected)
        table.rows.push_back({row.item().name, row.item().label, row.of->reason, row.of->quality_margin});
    if (!rejected.empty()) add(summary, {table});
}

} // namespace

void save_rejected(Run run, const pipeline::Setup& setup, const pipeline::DecisionOptions& options) {
    if (!setup.quality) return;
    const RecordedAnswers answers(run, options, pipeline::Labels::any);
    for (const Answer* each : examples_of(rejected_in(answers))) {
        const pipeline::Loaded image = setup.data.load(each->index, setup.quality->predictor().fit());
        if (image.skipped.empty()) run.write(picture_of(*each), pipeline::preview(image.picture.view()));
    }
}

Value rejection_figures(const Rows& assessed, std::uint64_t seed) {
    const auto figures = [&](const Rows& rows) {
        return measure(rows, {"rejected_share"}, seed).set("rejected", rows.with(Status::rejected).size());
    };
    const auto each = [&](const std::function<std::string(const Row&)>& key) {
        Value parts;
        for (const auto& [name, rows] : assessed.by(key)) parts.append(name, figures(rows));
        return parts;
    };
    const auto health = [&](const Row& row) -> std::string {
        if (!assessed.question.knows_health() || row.item().label.empty() || row.truth == Answer::unknown) return "";
        return row.diseased ? "diseased" : "healthy";
    };
    Value reasons = Value::table();
    for (const auto& [reason, rows] :
         assessed.with(Status::rejected).by([](const Row& row) { return row.of->reason.value_or(""); }))
        reasons.append(reason, rows.size());
    return with_subgroups(assessed, figures)
        .update(Value::table({{"reasons", reasons},
                              {"labels", each([](const Row& row) { return row.item().label; })},
                              {"health", each(health)}}));
}

blocks::Table rejections_table(const Value& figures) {
    FigureTable table({{"By"}, {"Subgroup"}});
    table.add({"", "all"}, figures);
    const auto add_each = [&](const std::string& column, const Value& parts) {
        for (std::size_t i = 0; i < parts.size(); ++i) table.add({column, parts.keys()[i]}, parts.at(i));
    };
    add_each("health", figures["health"]);
    add_each("label", figures["labels"]);
    if (figures["sources"].size() > 1) add_each("source", figures["sources"]);
    for (const std::string& column : figures["strata"].keys()) add_each(column, figures["strata"][column]);
    return table.of({"images", "rejected", "rejected_share"}, "Rejections", "Below each share is its 95% interval.");
}

void add_quality_check(Summary& summary, const RecordedAnswers& answers, std::uint64_t seed,
                       const std::string& sequel) {
    if (!answers.recorded.checked()) return;
    const Value figures = rejection_figures(answers.assessed(), seed);
    summary.figures.set("quality", figures);

    const std::string text = rejections_in_words(figures) + (sequel.empty() ? "" : ' ' + sequel);
    const auto finding = std::ranges::find(summary.blocks, Value("finding"), [](const Value& b) { return b["role"]; });
    if (finding != summary.blocks.end()) finding->set("text", text + ' ' + (*finding)["text"].text());
    add_caption(summary, text);
    add(summary, {blocks::Heading{"The quality check"},
                  blocks::Text{answers.run().find(pipeline::quality_key)["description"].text() + '.', "note"},
                  rejections_table(figures)});
    if (figures["rejected_share"] == 1)
        add(summary, {blocks::Text{"the quality check rejects every photograph, so the model has no result\nlook at "
                                   "those in the report, and at [quality_decision]",
                                   "warning"}});
    list_rejected(summary, answers.run(), rejected_in(answers));
}

} // namespace fovea::results
