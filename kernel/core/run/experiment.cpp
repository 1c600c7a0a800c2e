#include "kernel/core/run/experiment.hpp"

#include "kernel/core/store/input_files.hpp"
#include "kernel/core/store/migration.hpp"
#include "kernel/core/store/protected_inputs.hpp"
#include "kernel/core/store/stored_config.hpp"

#include <fmt/format.h>

namespace fovea::kernel {
namespace {

/// A plugin's author edits, builds and runs again, and would take the old records for the new plugin's.
void warn_of_rebuilt_plugins(Services& services, const std::filesystem::path& folder) {
    std::error_code missing;
    const auto recorded = std::filesystem::last_write_time(folder / "records.jsonl", missing);
    if (missing) return;
    const Value used = services.versions();
    for (const Entry& entry : services.catalogue().entries())
        if (used.has(entry.kind + '/' + entry.name) && !entry.installed &&
            std::filesystem::last_write_time(entry.library) > recorded)
            services.warn(fmt::format("{} \"{}\" was built after the run in {} was recorded, whose results "
                                      "are kept\nif the plugin has changed, start again with --fresh",
                                      entry.kind, entry.name, folder.string()));
}

/// A run may start from its own stored config, which it writes again.
void protect_config_file(Services& services, const std::filesystem::path& file, const std::filesystem::path& folder) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(file, missing)) return;
    if (!is_run_config(file) || !std::filesystem::equivalent(file, folder / "config.toml", missing))
        services.protect(file);
}

} // namespace

Experiment::Experiment(Services& services, Config config)
    : services_(&services), config_(std::move(config)), started_(std::chrono::steady_clock::now()) {
    const Services::Listener listener(services, [this](const std::string& text) { opening_warnings_.insert(text); });
    for (const std::string& warning : config_.unused) services.warn(warning);
    services.remember(config_.placements);
    plan_ = task_.emplace(services.host(), config_.task).prepare();
}

Outcome Experiment::run(const std::filesystem::path& folder, bool fresh, std::optional<Shard> shard) const {
    const std::optional<Reporter> reporter = reporter_of(config_, services_->host());

    Directory directory(folder);
    if (!fresh && directory.started())
        refuse_another_config(directory.path(), config_, services_->catalogue(), elsewhere_or_fresh, !shard);
    make_room(directory, config_, services_->protected_paths(), fresh);
    bind_to_shard(directory, shard);
    directory.write("config.toml", config_text(config_));

    OpenRun open(directory, shard, [this](const std::filesystem::path& below, const Value& nested) {
        const Node written = Node::of(nested, {"", std::filesystem::current_path()});
        const Experiment experiment(*services_, resolve_config(written, services_->catalogue(), services_->host()));
        Outcome outcome = experiment.run(below, false);
        if (!outcome.complete) throw Cancelled();
        for (const Value& warning : outcome.summary["warnings"].items())
            if (!opening_warnings_.contains(warning.text()))
                services_->warn(below.filename().string() + ": " + warning.text());
        return outcome.summary;
    });
    Records& records = open.records();
    const std::size_t earlier = records.size();
    record_input_files(records, services_->input_files(), folder);
    Warnings warnings(records, opening_warnings_);
    const Services::Listener listener(*services_, [&](const std::string& text) { warnings.record(text); });
    // A merge prepares no task, so it can learn these only from its shards.
    if (shard)
        for (const std::string& text : opening_warnings_) warnings.record(text);
    if (earlier > 0) {
        services_->observer().note(fmt::format("resuming the run in {}", folder.string()));
        warn_of_rebuilt_plugins(*services_, folder);
    }

    Attempts attempts{.threads = services_->host().threads()};
    try {
        task_->run(open.run());
    } catch (const Cancelled&) {
        attempts.complete = false;
    }
    // An attempt counts only if it did some work, or is the first.
    if (records.size() > earlier || records.seconds() == 0)
        records.add_attempt(std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count());
    attempts.seconds = records.seconds();
    records.sync();

    Outcome outcome = write_results(*services_, config_, *task_, reporter, open, attempts, warnings);
    if (shard && outcome.complete)
        ShardMark{*shard, directory.path().string(), records.task_keys().size()}.write(directory);
    return outcome;
}

Outcome run_experiment(const Catalogue& catalogue, const RunRequest& request, Observer& observer,
                       std::stop_token stop) {
    Services services(catalogue, observer, request.threads, std::move(stop));
    const Node written = request.fresh ? request.config : continuing(request.config, request.folder);
    const Config config = resolve_config(written, catalogue, services.host());
    protect_config_file(services, written.origin.place, request.folder);
    if (request.shard) refuse_unshardable(config, catalogue, request.shard->count);
    const Experiment experiment(services, config);
    for (const std::string& line : experiment.plan()) observer.note(line);
    return experiment.run(request.folder, request.fresh, request.shard);
}

} // namespace fovea::kernel
