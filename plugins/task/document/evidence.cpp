#include "evidence.hpp"

#include "errors.hpp"
#include "privacy.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/quality_report.hpp"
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

std::vector<Value> blocks_of(const results::Rows& rows, std::uint64_t seed) {
    const bool several_diseases = rows.question.healthy.size() > 2;
    std::vector<Value> blocks = plots_of(several_diseases ? rows.by_health() : rows);
    if (rows.question.decides && !rows.empty()) blocks.emplace_back(errors_table(rows, seed));
    return blocks;
}

DocumentedRun read(Host host, const fs::path& folder) {
    const StoredRun stored(host, folder);
    DocumentedRun run{folder.string(), without_names(stored.config()), without_names(stored.summary())};
    std::vector<Item> items;
    if (!stored.records().find(pipeline::setup_key).is_null()) {
        const pipeline::ImageRecords recorded(
            stored.records(), [](const pipeline::ImageRecord&) {}, pipeline::Rejected::included);
        run.data = data_of(recorded);
        items = recorded.items();
        items.insert(items.end(), recorded.skipped().begin(), recorded.skipped().end());
        if (runs_the_model(run.task())) run.model = recorded.model();
    }
    if (stored.summary().has("warnings"))
        run.warnings = shown_warnings(stored.summary()["warnings"].as<std::vector<std::string>>(), items);
    if (run.model.is_null()) return run;

    const results::RecordedAnswers answers(stored);
    const auto seed = stored.config()["seed"].value_or(std::uint64_t{0});
    run.system = pipeline::system_of(answers.recorded, results::decision_of(stored));
    if (run.task() != "calibrate") run.answer = answers.decision().rule();
    if (answers.recorded.checked()) run.rejections = results::rejection_figures(answers.assessed(), seed);
    if (run.task() == "evaluate") run.blocks = blocks_of(answers.answered(), seed);
    return run;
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
    refuse_other_systems(host, runs);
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
