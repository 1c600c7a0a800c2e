#include "runs/gathering.hpp"

#include "io/hash.hpp"
#include "io/json.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/latest.hpp"
#include "tasks/run_folders.hpp"
#include "tasks/stored/comparison.hpp"

#include <fmt/ranges.h>

#include <fovea/stored_run.hpp>

namespace fovea::compare {
namespace fs = std::filesystem;
namespace {

/// Runs of one kind can be compared; empty for a task whose runs cannot.
std::string kind_of(const std::string& task) {
    if (task == "predict") return "evaluate";
    return task == "evaluate" || task == "robustness" || task == "train" ? task : "";
}

void apply_names(ComparedRun& entry, const RunOptions& names) {
    if (!names.model.empty()) entry.model = names.model;
    if (!names.group.empty()) entry.group = names.group;
    if (!names.baseline.empty()) entry.baseline = names.baseline;
    if (names.data.empty()) return;
    entry.data = names.data;
    entry.pools_sources = true;
}

void pass_over(Gathered& gathered, const fs::path& folder, const std::string& task, bool named) {
    const std::string reason =
        folder.string() + (task.empty() ? " holds no run" : fmt::format(" is a run of the task \"{}\"", task));
    if (named) throw InputError(reason + "\nname the folder of a run of robustness, evaluate, predict or train");
    // A comparison usually lies among the runs that it compares.
    const std::string note = reason + ", and is left out.";
    if (task != "compare" && std::ranges::find(gathered.notes, note) == gathered.notes.end())
        gathered.notes.push_back(note);
}

void add_runs(Gathered& gathered, Host host, const fs::path& pattern, const RunOptions& names,
              const std::vector<std::string>& healthy) {
    bool any = false;
    std::vector<ComparedRun>& entries = gathered.entries;
    for (const fs::path& folder : runs::folders_matching(pattern)) {
        host.throw_if_cancelled();
        const Value config = StoredRun::config_in(host, folder);
        const std::string task = config["task"]["type"].value_or("");
        if (kind_of(task).empty()) {
            pass_over(gathered, folder, task, folder == pattern);
            continue;
        }
        if (!entries.empty() && kind_of(task) != kind_of(entries.front().task))
            throw InputError(fmt::format("{} is a run of the task \"{}\", but {} is one of \"{}\"\n"
                                         "compare the runs of one task, with a narrower pattern",
                                         folder.string(), task, entries.front().folder, entries.front().task));
        const auto known = std::ranges::find_if(
            entries, [&](const ComparedRun& entry) { return fs::equivalent(entry.folder, folder); });
        apply_names(known != entries.end() ? *known : entries.emplace_back(read_entry(host, folder, healthy)), names);
        any = true;
    }
    if (!any)
        throw InputError(fmt::format("no run that can be compared matches {}\na path in a config starts from the "
                                     "config's folder",
                                     pattern.string()));
}

} // namespace

Gathered gather(Host host, const Options& options) {
    Gathered gathered;
    for (const fs::path& pattern : options.runs) add_runs(gathered, host, pattern, {}, options.decision.healthy);
    for (const RunOptions& names : options.run)
        for (const fs::path& pattern : names.path) add_runs(gathered, host, pattern, names, options.decision.healthy);
    if (gathered.entries.size() < 2)
        throw InputError(gathered.entries.front().folder + " is the only run\nname at least two");
    name_entries(gathered.entries);
    return gathered;
}

std::vector<std::string> Gathered::plan() const {
    std::vector<std::string> lines;
    lines.reserve(entries.size());
    for (const ComparedRun& entry : entries) {
        const results::Rows rows = entry.rows();
        lines.push_back(fmt::format("run: {}: model {}{}, {}{}", entry.folder, entry.model,
                                    entry.group.empty() ? "" : " of the group " + entry.group,
                                    pipeline::counted(rows.size(), "image"),
                                    entry.data_of(rows.all.front().item()) == entry.data ? " of " + entry.data : ""));
    }
    return lines;
}

void Gathered::record(Run run) const {
    std::vector<std::string> keys;
    for (const ComparedRun& entry : entries) {
        const Value record = entry;
        keys.push_back("run/" + files::sha256(files::write_json(record)));
        if (run.find(keys.back()).is_null()) run.append(keys.back(), record);
    }
    const Value listing = Value::table({{"format", stored::comparison_format}, {"runs", keys}, {"notes", notes}});
    pipeline::record_latest(run, stored::comparison_prefix, listing);
}

Gathered Gathered::recorded(Run run) {
    const Value listing = pipeline::latest_record(run, stored::comparison_prefix);
    if (listing.is_null()) throw Error("the run has no records to summarise");
    Gathered gathered{{}, listing["notes"].as<std::vector<std::string>>()};
    for (const Value& record : stored::compared_runs(run)) gathered.entries.push_back(record.as<ComparedRun>());
    return gathered;
}

} // namespace fovea::compare
