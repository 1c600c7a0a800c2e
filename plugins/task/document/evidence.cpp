#include "evidence.hpp"

#include "numerics/metrics/ranking.hpp"
#include "numerics/metrics/reliability.hpp"
#include "tasks/pipeline/records/predictions.hpp"
#include "tasks/run_folders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fovea/stored_run.hpp>

namespace fovea::document {
namespace fs = std::filesystem;
namespace {

/// Tasks whose runs hold the answers of the model itself.
bool runs_the_model(const std::string& task) {
    return task == "evaluate" || task == "robustness" || task == "calibrate" || task == "predict" || task == "explain";
}

Value data_of(const pipeline::ImageRecords& recorded) {
    std::map<std::string, int> labels;
    for (const Item& item : recorded.items())
        if (!item.label.empty()) ++labels[item.label];
    const std::vector<int> groups = recorded.groups();
    return Value::table(
        {{"labels", labels},
         {"patients", groups.empty() ? Value() : Value(std::set(groups.begin(), groups.end()).size())}});
}

std::vector<Value> blocks_of(const pipeline::Predictions& predictions, const Value& summary) {
    const pipeline::Decision& decision = predictions.decision();
    if (!decision.knows_health()) return {};
    blocks::Matrix matrix{"Photographs",           "Label",         "The model's answer", {"diseased", "healthy"},
                          {"referred", "cleared"}, {{0, 0}, {0, 0}}};
    std::vector<double> scores;
    std::vector<double> probabilities;
    std::vector<char> diseased;
    for (std::size_t i = 0; i < predictions.items().size(); ++i) {
        const bool healthy = decision.healthy(decision.answer_for(predictions.items()[i].label).value());
        ++matrix.counts[healthy ? 1 : 0][decision.healthy(decision.answer(predictions.outputs(i))) ? 1 : 0];
        diseased.push_back(healthy ? 0 : 1);
        scores.push_back(decision.disease_score(predictions.outputs(i)));
        if (predictions.recorded().calibrator()) probabilities.push_back(predictions.probability(i));
        else if (!decision.scores()) probabilities.push_back(calibration::logistic(scores.back()));
    }
    blocks::Plot roc = metrics::roc_plot("ROC curve");
    roc.series.push_back(metrics::Ranking(scores, diseased).roc_curve("any disease"));
    roc.series.push_back(metrics::roc_mark(summary["sensitivity"].number(), summary["specificity"].number()));
    std::vector<Value> blocks{matrix, roc};
    if (!probabilities.empty())
        blocks.emplace_back(metrics::reliability_diagram(probabilities, diseased, predictions.recorded().groups(),
                                                         "Probability of disease", "Share diseased"));
    return blocks;
}

DocumentedRun read(Host host, const fs::path& folder) {
    const StoredRun stored(host, folder);
    const Value& config = stored.config();
    DocumentedRun evidence{folder.string(), config, stored.summary()};
    if (stored.records().find(pipeline::setup_key).is_null()) return evidence;
    const pipeline::ImageRecords recorded(stored.records(), [](const pipeline::ImageRecord&) {});
    evidence.data = data_of(recorded);
    if (!runs_the_model(evidence.task())) return evidence;
    evidence.model = recorded.model();
    const auto options = detail::option_from<pipeline::DecisionOptions>(config["decision"]);
    if (evidence.task() != "calibrate") evidence.answer = recorded.decision(options).rule();
    if (evidence.task() == "evaluate") evidence.blocks = blocks_of({stored.records(), options}, stored.summary());
    return evidence;
}

/// Whether a run that did not use the model itself is its training, or rests on one of its runs.
bool concerns(const DocumentedRun& other, const DocumentedRun& own) {
    const auto is_own = [&](const Value& folder) {
        std::error_code missing;
        return folder.is_text() && fs::equivalent(folder.text(), own.folder, missing);
    };
    if (other.task() == "compare")
        return std::ranges::any_of(other.summary["runs"].items(),
                                   [&](const Value& run) { return is_own(run["path"]); });
    if (other.task() == "review") return is_own(other.config["task"]["run"]);
    if (other.task() == "train") {
        const fs::path weights = fs::weakly_canonical(own.config["model"]["weights"].value_or("."));
        return *weights.lexically_relative(fs::canonical(other.folder)).begin() != "..";
    }
    // A calibration of a table of scores.
    return other.summary.has("calibrator") && other.summary["calibrator"]["fit"] == own.summary["calibrator"]["fit"];
}

void refuse_other_models(const Runs& runs) {
    const DocumentedRun& first = first_of_model(runs);
    for (const DocumentedRun& run : runs) {
        const auto concerned = [&](const DocumentedRun& own) { return !own.model.is_null() && concerns(run, own); };
        if (run.model.is_null() ? std::ranges::any_of(runs, concerned) : run.model["hash"] == first.model["hash"])
            continue;
        throw InputError(
            fmt::format("{} is not about the model of {}\na document is about one model: list only its own "
                        "runs, its training, and comparisons and reviews of those runs",
                        run.folder, first.folder));
    }
}

} // namespace

Runs gather(Host host, const std::vector<fs::path>& patterns) {
    Runs runs;
    for (const fs::path& pattern : patterns) {
        bool any = false;
        for (const fs::path& folder : runs::folders_matching(pattern)) {
            host.throw_if_cancelled();
            const Value config = StoredRun::config_in(host, folder);
            // A document usually lies among the runs that it is about.
            if (config.is_null() || config["task"]["type"] == "document") continue;
            any = true;
            if (std::ranges::none_of(runs,
                                     [&](const DocumentedRun& run) { return fs::equivalent(run.folder, folder); }))
                runs.push_back(read(host, folder));
        }
        if (!any)
            throw InputError(
                fmt::format("no run matches {}\na path in a config starts from the config's folder", pattern.string()));
    }
    if (of_task(runs, "evaluate").empty() && of_task(runs, "robustness").empty())
        throw InputError(
            "task.runs has no run that measures the model\nadd one of the task \"evaluate\" or \"robustness\"");
    refuse_other_models(runs);
    return runs;
}

Runs of_task(const Runs& runs, std::string_view task) {
    Runs chosen;
    std::ranges::copy_if(runs, std::back_inserter(chosen),
                         [&](const DocumentedRun& run) { return run.task() == task; });
    return chosen;
}

const DocumentedRun& first_of_model(const Runs& runs) {
    return *std::ranges::find_if(runs, [](const DocumentedRun& run) { return !run.model.is_null(); });
}

} // namespace fovea::document
