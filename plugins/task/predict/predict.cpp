#include "tasks/expectation/expectation.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/figure_keys.hpp"
#include "tasks/pipeline/records/quality_report.hpp"
#include "tasks/search/scheduler.hpp"
#include "worklist.hpp"

#include <fmt/ranges.h>

namespace {

using namespace fovea;
using pipeline::Predictions;

/// How many images of each label got each answer. Answers that no image got are left out if there are many.
blocks::Matrix tabulate(const Predictions& predictions) {
    std::map<std::string, std::map<std::string, double>> counts;
    for (std::size_t i = 0; i < predictions.items().size(); ++i) {
        const std::string& label = predictions.items()[i].label;
        ++counts[label.empty() ? "no label" : label][predictions.predicted(i)];
    }
    blocks::Matrix matrix{"Answers for each label", "Label", "The model's answer"};
    const std::vector<std::string>& answers = predictions.decision().answers();
    for (const std::string& answer : answers)
        if (answers.size() <= 12 ||
            std::ranges::any_of(counts, [&](const auto& row) { return row.second.contains(answer); }))
            matrix.columns.push_back(answer);
    for (auto& [label, row] : counts) {
        matrix.rows.push_back(label);
        auto& cells = matrix.counts.emplace_back();
        for (const std::string& answer : matrix.columns) cells.push_back(row[answer]);
    }
    return matrix;
}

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

Value as_figures(const blocks::Matrix& matrix) {
    Value labels = Value::table();
    for (std::size_t label = 0; label < matrix.rows.size(); ++label) {
        Value answers = Value::table();
        for (std::size_t answer = 0; answer < matrix.columns.size(); ++answer)
            answers.set(matrix.columns[answer], static_cast<std::int64_t>(matrix.counts[label][answer]));
        labels.append(matrix.rows[label], answers);
    }
    return labels;
}

std::string finding(const Predictions& predictions) {
    std::string read = "The model read " + pipeline::counted(predictions.items().size(), "photograph") + '.';
    if (predictions.decision().answers().empty() || predictions.items().empty()) return read;
    std::map<std::string, std::size_t> counts;
    for (std::size_t i = 0; i < predictions.items().size(); ++i) ++counts[predictions.predicted(i)];
    std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < std::min<std::size_t>(ranked.size(), 5); ++i)
        parts.push_back(fmt::format("“{}” for {}", ranked[i].first, ranked[i].second));
    return fmt::format("{} It answered {}{}.", read, fmt::join(parts, ", "),
                       ranked.size() > 5 ? ", and otherwise for the rest" : "");
}

blocks::Table each_image(const Predictions& predictions) {
    const pipeline::Decision& decision = predictions.decision();
    blocks::Table table{.columns = {{"Image"}, {"Label"}, {"Answer"}}, .caption = "images.csv holds every output."};
    table.columns.push_back(decision.scores() ? blocks::Column{"Score", "number"}
                                              : blocks::Column{"Its probability", "percent"});
    for (std::size_t i = 0; i < predictions.items().size(); ++i) {
        const std::span<const float> outputs = predictions.outputs(i);
        const double figure = decision.scores() ? decision.score(outputs)
                                                : decision.answer_probabilities(outputs)[decision.answer(outputs)];
        table.rows.push_back(
            {predictions.items()[i].name, predictions.items()[i].label, predictions.predicted(i), figure});
    }
    return table;
}

/// Runs a model over photographs, labelled or not.
class Predict {
public:
    struct Options : pipeline::SearchOptions, pipeline::QualityOptions, expectation::ExpectOptions {};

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
    }

    Predict(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        if (!options_.perturbation.empty()) plan_.emplace(host_, options_);
        else if (!options_.optimizer.empty())
            throw InputError("[[optimizer]] has nothing to search\nadd a [[perturbation]], or leave it out");
        const pipeline::Setup& setup = setup_.emplace(host_, options_, pipeline::Labels::any, options_);
        if ((plan_ || setup.quality) && setup.decision.answers().empty())
            throw InputError("the model gives a score, so it has no answer to trust\nsay where the score is cut, with "
                             "decision.cuts or a fitted [calibrator]");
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
        const pipeline::Annotate maps = predict::map_writer(run, *setup_);
        if (plan_) {
            pipeline::ImageRecorder recorder(host_, run, *setup_, predict::describe_searches(*plan_));
            pipeline::search_answers(host_, options_, *setup_, *plan_, recorder,
                                     pipeline::prediction_recorder(host_, *setup_, maps));
        } else {
            pipeline::predict_images(host_, run, *setup_, options_.batch_size, maps);
        }
        expectation_.compare(host_, run, *setup_);
        pipeline::save_rejected(run, *setup_);
    }

    Summary summarise(Run run) const {
        const Predictions predictions(run, options_.decision);
        std::optional<Predictions> with_rejected;
        if (!predictions.recorded().left_out().empty())
            with_rejected.emplace(run, options_.decision, pipeline::Rejected::included);
        const Predictions& all = with_rejected ? *with_rejected : predictions;
        const std::vector<predict::Trust> trust = predict::trust_of(all);
        if (trust.empty()) all.write_images_csv();
        else
            all.write_images_csv({{"trust", [&](std::size_t image) { return trust[image].word(); }},
                                  {"reason", [&](std::size_t image) { return trust[image].reason; }}});
        Summary summary{"Predictions"};
        summary.blocks.emplace_back(blocks::Text{finding(predictions), "finding"});
        if (predictions.decision().answers().empty()) {
            summary.table = {.columns = {{"images scored", "integer"}}, .rows = {{predictions.items().size()}}};
        } else {
            const blocks::Matrix matrix = tabulate(predictions);
            summary.figures.set("answers", as_figures(matrix));
            summary.table = as_table(matrix);
            summary.blocks.emplace_back(matrix);
        }
        predict::add_trust(trust, summary);
        if (all.recorded().calibrator() || !trust.empty()) predict::add_worklist(run, all, trust, summary);
        else summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Each photograph"}, each_image(predictions)});
        pipeline::add_quality_check(run, options_.seed, "", summary);
        expectation::add_outcome(run, summary);
        all.recorded().complete(summary, predictions.decision());
        return summary;
    }

private:
    Options options_;
    Host host_;
    std::optional<pipeline::Plan> plan_;
    std::optional<pipeline::Setup> setup_;
    expectation::Expectation expectation_;
};

} // namespace

FOVEA_TASK(Predict, "predict")
