#include "kernel/run/experiment.hpp"

#include "kernel/config/toml.hpp"
#include "kernel/run/json.hpp"
#include "kernel/run/open_run.hpp"

#include <fovea/reporter.hpp>

#include <fmt/format.h>

namespace fovea::kernel {
namespace {

/// The key under which the kernel records each attempt's time. A task's keys must not start with "fovea/".
constexpr const char* attempt_prefix = "fovea/attempt/";

void refuse_another_config(const Directory& directory, const Config& config, const Catalogue& catalogue) {
    std::optional<std::string> difference;
    try {
        // Resolved again, so that a key which a later release adds takes its default on both sides.
        const Config stored = resolve_config(read_toml(directory.path() / "config.toml"), catalogue, std::nullopt);
        const auto setting = [](const Config& each) {
            return Value(each.document).set("require", {}).set("reporter", {}).set("closing_note", {});
        };
        Value before = setting(stored);
        // A run that stopped at an unreadable image may go on without it: no finished record changes.
        if (before["data"]["on_error"] == "stop" && config.document["data"]["on_error"] == "skip")
            before.set("data", Value(before["data"]).set("on_error", "skip"));
        difference = first_difference(before, setting(config));
    } catch (const InputError& error) {
        difference = error.what();
    }
    if (difference)
        throw InputError(fmt::format("{} holds a run of another config: {}\nchoose another folder with --out, or "
                                     "replace that run with --fresh",
                                     directory.path().string(), *difference));
}

void refuse_to_clear_inputs(const Directory& directory, const Value& setting) {
    if (setting.is_text() && setting.text().starts_with('/') && directory.wrote(setting.text()))
        throw InputError(fmt::format("--fresh would remove {}, which this run reads\nchoose another folder with --out",
                                     setting.text()));
    for (const Value& item : setting.items()) refuse_to_clear_inputs(directory, item);
}

/// The seconds of all attempts. This one counts only if it did some work.
double total_seconds(Records& records, double seconds, bool worked) {
    std::size_t attempts = 0;
    double total = 0;
    records.each(attempt_prefix, [&](const Value& attempt) {
        attempts = std::max(attempts, attempt["number"].as<std::size_t>());
        total += attempt["seconds"].number();
    });
    if (!worked && attempts > 0) return total;
    records.append(attempt_prefix + std::to_string(attempts + 1),
                   Value::table({{"number", attempts + 1}, {"seconds", seconds}}));
    return total + seconds;
}

} // namespace

Experiment::Experiment(Services& services, Config config)
    : services_(&services), config_(std::move(config)), started_(std::chrono::steady_clock::now()) {
    for (const std::string& warning : config_.unused) services.console().warn(warning);
    services.remember(config_.placements);
    plan_ = task_.emplace(services.host(), config_.task).prepare();
}

Outcome Experiment::run(const std::filesystem::path& folder, bool fresh) const {
    std::optional<Reporter> reporter;
    if (!config_.reporter.is_null()) reporter.emplace(services_->host(), config_.reporter);

    Directory directory(folder);
    if (fresh) {
        refuse_to_clear_inputs(directory, config_.task);
        directory.clear();
    }
    if (directory.started()) refuse_another_config(directory, config_, services_->catalogue());
    const std::string config_text = std::string(config_heading) + write_toml(config_.document);
    directory.write("config.toml", config_text);

    OpenRun open(directory, [this](const std::filesystem::path& below, const Value& nested) {
        const Node written = Node::of(nested, {"", std::filesystem::current_path()});
        const Experiment experiment(*services_, resolve_config(written, services_->catalogue(), services_->host()));
        Outcome outcome = experiment.run(below, false);
        if (!outcome.complete) throw Cancelled();
        return outcome.summary;
    });
    const std::size_t earlier = open.records().size();
    if (earlier > 0) services_->console().note(fmt::format("resuming the run in {}", folder.string()));

    Outcome outcome;
    try {
        task_->run(open.run());
    } catch (const Cancelled&) {
        outcome.complete = false;
    }
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
    Value timing = Value::table({{"seconds", total_seconds(open.records(), seconds, open.records().size() > earlier)},
                                 {"threads", services_->host().threads()}});
    open.records().sync();

    Value report = task_->summarise(open.run());
    outcome.table = report["table"];
    outcome.summary =
        Value::table({{"format", summary_format},
                      {"task", task_->type()},
                      {"complete", outcome.complete},
                      {"versions", Value::table({{"fovea", FOVEA_VERSION}, {"plugins", services_->versions()}})}});
    outcome.summary.update(report["figures"]).set("timing", timing.update(report["figures"]["timing"]));
    directory.write("summary.json", write_json(outcome.summary, 2) + '\n');
    if (reporter) {
        report.set("summary", outcome.summary).set("config", config_text);
        outcome.report = folder / reporter->render(report, open.run());
    }
    return outcome;
}

} // namespace fovea::kernel
