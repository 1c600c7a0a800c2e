// A folder may have been run again with another model since a comparison or a review read it. So runs are matched by
// the system that they record, and never by where they lie.
#include "evidence.hpp"
#include "io/weights_hash.hpp"
#include "tasks/stored/comparison.hpp"

#include <fmt/ranges.h>
#include <fovea/model.hpp>
#include <fovea/stored_run.hpp>

namespace fovea::document {
namespace {

bool is_folder_of(const Value& path, const DocumentedRun& run) {
    std::error_code missing;
    return path.is_text() && std::filesystem::equivalent(path.text(), run.folder, missing);
}

/// `compared` is what a comparison keeps of a run.
bool is_system_of(const Value& compared, const DocumentedRun& own) {
    if (compared.has("system")) return differences(compared["system"].as<pipeline::System>(), *own.system).empty();
    const auto same = [&](const char* key) { return compared["config"][key] == own.config[key]; };
    return files::same_weights(compared["weights"].value_or(""), own.model["hash"].value_or("")) &&
           std::ranges::all_of(std::array{"decision", "calibrator", "quality"}, same);
}

bool compares(Host host, const DocumentedRun& comparison, const Runs& own) {
    const StoredRun opened(host, comparison.folder);
    bool found = false;
    for (const Value& compared : stored::compared_runs(opened.records()))
        for (const DocumentedRun& run : own) {
            if (is_system_of(compared, run)) found = true;
            else if (is_folder_of(compared["folder"], run))
                throw InputError(fmt::format("the comparison in {} is out of date: {} now holds another model than the "
                                             "one that it compared\nrun its config again",
                                             comparison.folder, run.folder));
        }
    return found;
}

bool trained(Host host, const DocumentedRun& training, const DocumentedRun& own) {
    const std::filesystem::path model = std::filesystem::path(training.folder) / "model";
    // A run of several folds has none of its own, and a user may have moved it away.
    if (!exists(model)) {
        const std::filesystem::path weights =
            std::filesystem::weakly_canonical(own.config["model"]["weights"].value_or("."));
        return *weights.lexically_relative(std::filesystem::canonical(training.folder)).begin() != "..";
    }
    const Value& given = own.config["model"];
    const Value table = given["type"] == training.config["model"]["type"] ? given : Value::table();
    return files::same_weights(Model(host, Value(table).set("weights", model.string())).info().hash,
                               own.model["hash"].value_or(""));
}

/// Whether a run that did not use the model itself is its training, or rests on one of its runs.
bool concerns(Host host, const DocumentedRun& other, const Runs& own) {
    if (other.task() == "compare") return compares(host, other, own);
    if (other.task() == "train") return trained(host, other, own.front());
    return std::ranges::any_of(own, [&](const DocumentedRun& run) {
        // The review of an earlier release knows only the folder.
        if (const Value& system = other.summary["hashes"]["system"]; other.task() == "review")
            return system.is_null() ? is_folder_of(other.config["task"]["run"], run) : system == run.system->hash();
        // A calibration of a table of scores.
        return other.summary.has("calibrator") &&
               other.summary["calibrator"]["fit"] == run.summary["calibrator"]["fit"];
    });
}

/// A calibration has no threshold yet, and a model may be measured with its quality check and without.
pipeline::System model_of(const DocumentedRun& run) {
    return {.weights = run.system->weights, .preprocessing = run.system->preprocessing};
}

} // namespace

void refuse_other_systems(Host host, const Runs& runs) {
    Runs own = runs;
    std::erase_if(own, [](const DocumentedRun& run) { return !run.system; });
    for (const DocumentedRun& run : runs) {
        std::string cause;
        if (run.system) {
            const std::vector<std::string> parts = differences(model_of(run), model_of(own.front()));
            if (parts.empty()) continue;
            cause = fmt::format(": they differ in their {}", fmt::join(parts, " and "));
        } else if (concerns(host, run, own)) continue;
        throw InputError(
            fmt::format("{} is not about the model of {}{}\na document is about one model: list only its own "
                        "runs, its training, and comparisons and reviews of those runs",
                        run.folder, own.front().folder, cause));
    }
}

} // namespace fovea::document
