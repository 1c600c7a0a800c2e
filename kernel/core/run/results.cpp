#include "kernel/core/run/results.hpp"

#include "kernel/core/config/toml.hpp"
#include "kernel/core/io/json.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

/// Nobody must take a shard's figures for the run's.
void label_as_part(Value& report, Shard shard) {
    const std::string warning = fmt::format(
        "This is shard {}, only a part of the run. `fovea merge` gives the results of the whole.", shard.text());
    std::vector<Value> blocks = report["blocks"].items();
    blocks.insert(blocks.begin(), blocks::Text{warning, "warning"});
    const std::string caption = report["table"]["caption"].value_or("");
    report.set("title", fmt::format("{}, shard {}", report["title"].value_or(""), shard.text()))
        .set("blocks", blocks)
        .set("table", Value(report["table"]).set("caption", caption.empty() ? warning : caption + '\n' + warning));
}

/// A warning that several runs of a grid gave is listed once, under the first of them.
std::set<std::string> without_repeats(std::set<std::string> warnings, const std::vector<GridRun>& grid) {
    std::map<std::string, std::vector<std::string>> given_by;
    for (const GridRun& run : grid) {
        const std::string lead = run.folder + ": ";
        for (auto at = warnings.lower_bound(lead); at != warnings.end() && at->starts_with(lead);
             at = warnings.erase(at))
            given_by[at->substr(lead.size())].push_back(run.folder);
    }
    for (const auto& [text, runs] : given_by)
        warnings.insert(runs.size() == 1 ? fmt::format("{}: {}", runs[0], text)
                                         : fmt::format("{} and {} more: {}", runs[0], runs.size() - 1, text));
    return warnings;
}

/// Moves the report's warnings to right below its finding, with the `others` after them, and returns them all. Those
/// that open the report stay above the finding.
std::vector<std::string> gather_warnings(Value& report, const std::set<std::string>& others) {
    std::vector<std::string> texts;
    const auto add = [&](const std::string& text) {
        if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
    };
    std::vector<Value> blocks;
    std::size_t opening = 0;
    for (const Value& block : report["blocks"].items()) {
        if (block["role"] == "warning") add(block["text"].value_or(""));
        else blocks.push_back(block);
        if (blocks.empty()) opening = texts.size();
    }
    std::ranges::for_each(others, add);
    const auto findings = static_cast<std::size_t>(
        std::ranges::find_if(blocks, [](const Value& block) { return block["role"] != "finding"; }) - blocks.begin());
    for (std::size_t i = 0; i < texts.size(); ++i)
        blocks.insert(blocks.begin() + static_cast<std::ptrdiff_t>(i < opening ? i : findings + i),
                      blocks::Text{texts[i], "warning"});
    report.set("blocks", Value::list(std::move(blocks)));
    return texts;
}

void show_gates(Value& report, const Value& gates) {
    blocks::Table table{"Gates", {{"Requirement"}, {"Outcome"}}};
    for (const Value& gate : gates.items()) {
        std::string outcome = gate["passed"].as<bool>() ? "met" : "missed";
        for (const Value& miss : gate["misses"].items())
            outcome += "; " + miss.text().substr(0, miss.text().find('\n'));
        table.rows.push_back({gate["requirement"], outcome});
    }
    std::vector<Value> blocks = report["blocks"].items();
    blocks.insert(std::ranges::find_if(blocks, [](const Value& block) { return block["block"] != "text"; }), table);
    report.set("blocks", Value::list(std::move(blocks)));
}

} // namespace

std::string config_text(const Config& config) {
    return std::string(config_heading) + write_toml(config.document);
}

std::optional<Reporter> reporter_of(const Config& config, Host host) {
    return config.reporter.is_null() ? std::nullopt : std::optional(Reporter(host, config.reporter));
}

Outcome write_results(Services& services, const Config& config, const Task& task,
                      const std::optional<Reporter>& reporter, const OpenRun& open, const Attempts& attempts,
                      Warnings& warnings) {
    const Services::Listener listener(services, [&](const std::string& text) { warnings.add(text); });
    Value report = task.summarise(open.run());
    const std::vector<std::string> warned = gather_warnings(report, without_repeats(warnings.all(), config.grid));
    for (const std::string& text : warned) services.observer().warn(text);
    if (open.shard()) label_as_part(report, *open.shard());

    // By name, however many processes they come from.
    const auto plugins = Value(attempts.plugins).update(services.versions()).as<std::map<std::string, Value>>();
    Value summary = Value::table({{"format", summary_format},
                                  {"task", task.type()},
                                  {"complete", attempts.complete},
                                  {"shard", open.shard()},
                                  {"versions", Value::table({{"fovea", FOVEA_VERSION}, {"plugins", plugins}})}});
    Value timing = Value::table({{"seconds", attempts.seconds}, {"threads", attempts.threads}});
    summary.update(report["figures"]).set("timing", timing.update(report["figures"]["timing"]));
    summary.set("warnings", warned);
    const bool judged = attempts.complete && !open.shard();
    const Value gates = judged ? judge_run(config, open.run().directory(), summary, report["require"]) : Value();
    if (gates.size() > 0) {
        summary.set("gates", gates);
        show_gates(report, gates);
    }
    open.run().write("summary.json", write_json(summary, 2) + '\n');

    Outcome outcome{summary, report["table"], {}, attempts.complete, misses_of(gates)};
    if (!open.shard()) outcome.closing_note = config.closing_note;
    if (reporter)
        outcome.report =
            reporter->render(report.set("summary", summary).set("config", config_text(config)), open.run());
    return outcome;
}

} // namespace fovea::kernel
