#include "tasks/expectation/expectation.hpp"
#include "tasks/home/home.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/growth.hpp"
#include "tasks/pipeline/records/latest.hpp"
#include "tasks/pipeline/records/mask_recorder.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/quality_report.hpp"
#include "tasks/results/tables.hpp"
#include "tasks/search/scheduler.hpp"
#include "worklist.hpp"

#include <fmt/ranges.h>

namespace {

using namespace fovea;
using results::Row;
using results::Rows;

/// For the terminal: a row for each answer, since a model may have far more answers than the data has labels.
blocks::Table as_table(const blocks::Matrix& matrix) {
    blocks::Table table{.columns = {{"answer \\ label"}}};
    for (const std::string& label : matrix.rows) table.columns.push_back({label, "integer"});
    for (std::size_t answer = 0; answer < matrix.columns.size(); ++answer) {
        auto& row = table.rows.emplace_back(1, matrix.columns[answer]);
        for (const std::vector<double>& counts : matrix.counts) row.emplace_back(counts[answer]);
    }
    return table;
}

std::string finding(const Rows& rows) {
    constexpr std::size_t most_named = 5;
    std::string read = "The model read " + pipeline::counted(rows.size(), "photograph") + '.';
    if (!rows.question.decides || rows.empty()) return read;

    std::multimap<std::size_t, std::string, std::greater<>> ranked;
    for (const auto& [answer, own] : rows.by([&](const Row& row) { return rows.question.answers[row.predicted]; }))
        ranked.emplace(own.size(), answer);
    std::vector<std::string> parts;
    for (const auto& [count, answer] : ranked)
        if (parts.size() < most_named) parts.push_back(fmt::format("“{}” for {}", answer, count));
    return fmt::format("{} It answered {}{}.", read, fmt::join(parts, ", "),
                       ranked.size() > most_named ? ", and otherwise for the rest" : "");
}

blocks::Table each_mask(const results::RecordedAnswers& answers) {
    blocks::Table table{.columns = {{"Image"}},
                        .caption = "The share of each photograph that is marked. The masks are in masks/."};
    for (const std::string& structure : answers.decision().structures())
        table.columns.push_back({structure, "percent"});
    for (const Row& row : answers.answered())
        std::ranges::copy(row.of->segmentation.areas, std::back_inserter(table.rows.emplace_back(1, row.item().name)));
    return table;
}

blocks::Table each_image(const results::RecordedAnswers& answers) {
    if (answers.decision().segments()) return each_mask(answers);
    const bool scores = answers.decision().scores();
    blocks::Table table{.columns = {{"Image"}, {"Label"}, {"Answer"}}, .caption = "images.csv holds every output."};
    table.columns.push_back(scores ? blocks::Column{"Score", "number"} : blocks::Column{"Its probability", "percent"});
    for (const Row& row : answers.answered())
        table.rows.push_back({row.item().name, row.item().label, answers.predicted(*row.of),
                              scores ? row.of->score : row.of->probabilities[row.predicted]});
    return table;
}

/// Runs a model over photographs, labelled or not.
class Predict {
public:
    struct Options : pipeline::SearchOptions, pipeline::QualityOptions, expectation::ExpectOptions {
        std::filesystem::path home;
    };

    static void declare(Params<Options>& params) {
        params.about("The model's answer and outputs for each photograph, and whether to trust them");
        params.shardable();
        params.figures(pipeline::with_recorded_figures({"answers", "expect", "quality", "trust"}));
        Options::declare_setup(params);
        Options::declare_quality(params);
        params
            .plugins("perturbation", &Options::perturbation, "perturbation",
                     "What may happen to a photograph; an answer that one of these can change is `fragile`")
            .top_level()
            .sweep("strength");
        params.plugins("optimizer", &Options::optimizer, "optimizer", "What searches for such a change").top_level();
        Options::declare_expect(params);
        params.add("home", &Options::home,
                   "A finished evaluate run of the same system; a photograph unlike its own is `unfamiliar`");
    }

    Predict(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        if (!options_.perturbation.empty()) plan_.emplace(host_, options_);
        else if (!options_.optimizer.empty())
            throw InputError("[[optimizer]] has nothing to search\nadd a [[perturbation]], or leave it out");
        const pipeline::Setup& setup =
            setup_.emplace(host_, options_, pipeline::Labels::any, options_, pipeline::Quantities::judged);
        if ((plan_ || setup.quality || !options_.home.empty()) && setup.decision.answers().empty() &&
            !setup.decision.quantity())
            throw InputError("the model gives a score, so it has no answer to trust\nsay where the score is cut, with "
                             "decision.cuts or a fitted [calibrator]");
        if (!options_.home.empty() && setup.decision.quantity())
            throw InputError("task.home is for a model that gives classes\nleave it out");
        if (plan_) plan_->require_suited(setup);
        else if (options_.decision.min_dice || options_.decision.max_change)
            host_.warn("decision.min_dice and decision.max_change are not used without a [[perturbation]]");
        if (!setup.decision.answers().empty()) home_ = home::find_home(host_, options_.home, setup);
        expectation_ = {host_, options_, setup};
        std::vector<std::string> lines = setup.plan();
        if (plan_) std::ranges::copy(plan_->description(), std::back_inserter(lines));
        return lines;
    }

    std::vector<std::string> inspect() {
        return pipeline::inspect(host_, *setup_, options_.batch_size,
                                 plan_ ? plan_->passes(options_) : pipeline::Passes());
    }

    void run(Run run) {
        pipeline::admit_new_images(run, setup_->data);
        pipeline::Annotate notes = pipeline::mask_recorder(run, *setup_, predict::map_writer(run, *setup_));
        if (home_) {
            pipeline::record_latest(run, predict::home_prefix, *home_);
            notes = home::appearance_recorder(notes);
        }
        if (plan_) {
            pipeline::ImageRecorder recorder(host_, run, *setup_, predict::describe_searches(*plan_));
            pipeline::search_answers(host_, run, options_, *setup_, *plan_, recorder,
                                     pipeline::prediction_recorder(host_, *setup_, notes));
        } else {
            pipeline::predict_images(host_, run, *setup_, options_.batch_size, notes);
        }
        expectation_.compare(host_, run, *setup_);
        results::save_rejected(run, *setup_, options_.decision);
    }

    Summary summarise(Run run) const {
        const results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::any);
        const Rows rows = answers.answered();
        const predict::Trusts trust = predict::trust_of(answers);
        answers.write_images_csv(predict::trust_columns(trust));

        Summary summary{"Predictions", Value::table({{"images", answers.assessed().size()}})};
        results::add(summary, {blocks::Text{finding(rows), "finding"}});
        if (rows.question.decides) {
            const blocks::Matrix matrix = results::confusion_matrix(rows, "Answers for each label", true);
            summary.figures.set("answers", results::counts_of(matrix));
            summary.table = as_table(matrix);
            results::add(summary, {matrix});
        } else {
            summary.table = {
                .columns = {{answers.decision().segments() ? "images segmented" : "images scored", "integer"}},
                .rows = {{rows.size()}}};
        }
        const bool knows_home = !pipeline::latest_record(run, predict::home_prefix).is_null();
        if (!knows_home && !rows.question.quantity)
            results::add(summary, {blocks::Text{"Whether the photographs are unfamiliar to the model was not checked, "
                                                "since no home is known. Name an evaluation in task.home.",
                                                "note"}});
        predict::add_trust(summary, trust, knows_home);
        if (answers.recorded.calibrator() || !trust.empty()) predict::add_worklist(summary, answers, trust);
        else results::add(summary, {blocks::Heading{"Each photograph"}, each_image(answers)});
        results::add_quality_check(summary, answers, options_.seed, "");
        expectation::add_outcome(run, summary);
        answers.complete(summary);
        return summary;
    }

private:
    Options options_;
    Host host_;
    std::optional<pipeline::Plan> plan_;
    std::optional<pipeline::Setup> setup_;
    std::optional<home::Photographs> home_;
    expectation::Expectation expectation_;
};

} // namespace

FOVEA_TASK(Predict, "predict")
