#include "kernel/core/config/config.hpp"
#include "kernel/tools/contract/kinds.hpp"
#include "kernel/tools/contract/trial_run.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::kernel::contract {
namespace {

const fovea_task& functions_of(const TestedPlugin& task) {
    return *task.find<fovea_task>(FOVEA_TASK_ID);
}

void expect_lines(const char* name, const Value& lines) {
    expect((lines.is_null() || lines.is_list()) && std::ranges::all_of(lines.items(), &Value::is_text),
           "`{}` replies no list of lines", name);
}

TestedPlugin prepared(const TestHost& test_host) {
    TestedPlugin task = test_host.subject();
    expect_lines("prepare", ask("prepare", functions_of(task).prepare, task.self()));
    return task;
}

/// Each call has an instance of its own, as a new process would.
TestedPlugin work(const TestHost& test_host, const TrialRun& run) {
    TestedPlugin task = prepared(test_host);
    ask("run", functions_of(task).run, task.self(), run.get());
    return task;
}

void expect_valid_block(const Value& block, const TrialRun& run) {
    expect(block["block"].is_text(), "a block does not say which `block` it is");
    const std::size_t columns = block["columns"].size();
    if (block["block"] == "table")
        for (const Value& row : block["rows"].items())
            expect(row.size() <= columns, "a table has {} columns, and a row of {}", columns, row.size());
    for (const Value& series : block["series"].items())
        expect(series["x"].size() == series["y"].size(), "a plot's series has {} x and {} y", series["x"].size(),
               series["y"].size());
    for (const Value& shot : block["shots"].items())
        expect(std::filesystem::exists(run.directory().path() / shot["file"].text()),
               "it shows the picture {}, which is not in the run", shot["file"].text());
}

/// The figures without what the work cost, and without where it was done.
Value lasting(const Value& figures, const std::string& folder) {
    if (figures.is_number() && std::isnan(figures.number())) return {};
    if (figures.is_text() && figures.text().starts_with(folder)) return figures.text().substr(folder.size());
    if (figures.size() == 0) return figures;
    Value kept;
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const std::string key = figures.is_table() ? figures.keys()[i] : "";
        if (figures.is_list()) kept.push(lasting(figures.at(i), folder));
        else if (key != "timing" && key != "forward_passes" && !key.ends_with("seconds"))
            kept.append(key, lasting(figures.at(i), folder));
    }
    return kept;
}

Value figures_of(const TestedPlugin& task, const TrialRun& run) {
    const Value summary = ask("summarise", functions_of(task).summarise, task.self(), run.get());
    expect(summary["title"].is_text() && summary["figures"].is_table(), "the summary lacks its `title` or `figures`");
    for (const Value& block : summary["blocks"].items()) expect_valid_block(block, run);
    if (summary.has("table")) expect_valid_block(summary["table"], run);
    return lasting(summary["figures"], run.directory().path());
}

/// `now`, with each number that other batches can have moved set back to what it was.
Value but_for_rounding(const Value& before, const Value& now) {
    if (before.type() == FOVEA_NUMBER && now.is_number() &&
        std::abs(now.number() - before.number()) <= rounding * std::max(std::abs(before.number()), 1e-2))
        return before;
    if (now.size() == 0 || now.size() != before.size()) return now;
    Value result;
    for (std::size_t i = 0; i < now.size(); ++i) {
        if (now.is_list()) result.push(but_for_rounding(before.at(i), now.at(i)));
        else result.append(now.keys()[i], but_for_rounding(before[now.keys()[i]], now.at(i)));
    }
    return result;
}

void expect_figures(const Value& expected, const TestHost& test_host, const TrialRun& run) {
    const auto difference =
        first_difference(expected, but_for_rounding(expected, figures_of(test_host.subject(), run)));
    expect(!difference, "the figures differ: {}", difference.value_or(""));
}

void expect_to_stop_and_resume(TestHost& test_host, const Value& figures, std::size_t records) {
    const TrialRun run(test_host);
    const TestedPlugin task = prepared(test_host);
    // Halfway, unless that leaves it too little work to notice.
    const std::size_t enough = records > 4 ? records / 2 : 0;
    test_host.cancel = [&] { return run.records().size() >= enough; };
    bool stopped = false;
    try {
        ask("run", functions_of(task).run, task.self(), run.get());
    } catch (const Cancelled&) {
        stopped = true;
    } catch (...) {
        test_host.cancel = nullptr;
        throw;
    }
    test_host.cancel = nullptr;
    figures_of(task, run);
    work(test_host, run);
    expect_figures(figures, test_host, run);
    if (!stopped) throw Skip("it finished without stopping, so it never asked `cancelled` or had little to do");
}

void expect_shards(TestHost& test_host, const Value& figures, std::size_t records) {
    if (!test_host.manifest()["shardable"].value_or(false)) throw Skip("it does not claim to be shardable");
    TrialRun whole(test_host);
    std::size_t fewest = records;
    for (std::uint32_t shard = 0; shard < 2; ++shard) {
        const TrialRun run(test_host, shard, 2);
        try {
            figures_of(work(test_host, run), run);
        } catch (const InputError& error) {
            throw Skip(error.what());
        }
        fewest = std::min(fewest, run.records().size());
        whole.merge(run);
    }
    expect(records <= 4 || fewest < records, "each of two shards makes all {} records", records);
    expect_figures(figures, test_host, whole);
}

} // namespace

void check_task(const Checks& checks, TestHost& test_host) {
    checks.need("prepare", "`prepare` and `inspect` say in lines what would run", [&] {
        const TestedPlugin task = prepared(test_host);
        if (functions_of(task).inspect != nullptr)
            expect_lines("inspect", ask("inspect", functions_of(task).inspect, task.self()));
    });
    std::optional<TrialRun> run;
    Value figures;
    checks.need("run", "it runs, and its summary has a title, figures and whole blocks", [&] {
        const TestedPlugin task = work(test_host, run.emplace(test_host));
        figures = figures_of(task, *run);
    });
    const std::size_t records = run->records().size();

    checks.check("records", "an instance that was never prepared derives the same figures from the records",
                 [&] { expect_figures(figures, test_host, *run); });
    checks.check("resume", "running a finished run again adds and changes nothing", [&] {
        work(test_host, *run);
        expect(run->records().size() == records, "{} records become {}", records, run->records().size());
        expect_figures(figures, test_host, *run);
    });
    checks.check("determinism", "another run gives the same figures", [&] {
        const TrialRun again(test_host);
        work(test_host, again);
        expect_figures(figures, test_host, again);
    });
    checks.check("interruption", "a run that is stopped can be summarised, and resumed to the same figures",
                 [&] { expect_to_stop_and_resume(test_host, figures, records); });
    checks.check("shards", "two shards share the work, and merge to the same figures",
                 [&] { expect_shards(test_host, figures, records); });
    checks.check("errors", "it reports a full disk", [&] {
        if (records == 0) throw Skip("it keeps no records");
        TrialRun full(test_host);
        full.fill_disk();
        expect_failure([&] { work(test_host, full); }, "`run` succeeds though no record could be stored");
    });
}

} // namespace fovea::kernel::contract
