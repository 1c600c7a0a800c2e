#include "grid/results.hpp"

#include "io/hash.hpp"
#include "numerics/metrics/paired.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"
#include "tasks/pipeline/records/latest.hpp"
#include "tasks/results/figure.hpp"

#include <fovea/result_keys.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::compare {
namespace {

constexpr int grid_format = 1;

std::string record_prefix(const Combination& combination) {
    return "grid/" + combination.name + '/';
}

Value subject_of(const Value& result) {
    Value subject = Value::table({{"part", result["part"]}, {"explainer", result["explainer"]}});
    for (const ResultKey& key : result_keys)
        if (const Value& own = result[key.name]; own.is_text() || (own.is_number() && !std::isnan(own.number())))
            subject.set(key.name, own);
    return subject;
}

/// Without times, so that shards and a resumed run give the same table.
Value numbers_of(const Value& result) {
    const Value subject = subject_of(result);
    Value numbers = Value::table({{"intervals", result["intervals"]}});
    for (const std::string& key : result.keys())
        if (result[key].is_number() && !subject.has(key) && key != "format" && !key.ends_with("seconds"))
            numbers.set(key, result[key]);
    Value sources;
    for (const std::string& source : result["sources"].keys())
        sources.set(source, numbers_of(result["sources"][source]));
    return numbers.update(Value::table({{"sources", sources}}));
}

/// A summary's `results`; or the parts that a training held out; or else the summary itself.
std::vector<Value> results_in(const Value& summary) {
    std::vector<Value> listed = summary["results"].items();
    for (const char* part : {"validation", "test"})
        if (summary[part].is_table()) listed.push_back(Value(summary[part]).set("part", part));
    return listed.empty() ? std::vector{summary} : listed;
}

/// A merge compares the records that shards share, and so refuses shards that met other photographs or weights.
void record_inputs(Run run, const Value& config, const Value& summary) {
    const auto record = [&](const std::string& what, const Value& settings) {
        if (!summary["hashes"].has(what)) return;
        pipeline::record_once(run, what + '/' + files::sha256(files::write_json(settings)), summary["hashes"][what],
                              "what the grid reads");
    };
    const Value& data = config["data"];
    // Which images are skipped depends on the model.
    if (summary["skipped"].size() == 0)
        record("data", Value::list({data, data.has("sample") && !data.has("sample_seed") ? config["seed"] : Value()}));
    if (config["model"].has("weights")) record("weights", config["model"]);
}

Value mean_of(const std::vector<GridResult>& seeds) {
    Value mean = Value::table({{"seeds", seeds.size()}});
    Value intervals = Value::table();
    Value deviations = Value::table();
    for (const std::string& key : figure_keys(seeds)) {
        std::vector<double> values(seeds.size());
        std::ranges::transform(seeds, values.begin(), [&](const GridResult& one) { return one.figures[key].number(); });
        const metrics::TTest test = metrics::t_test(values);
        Range interval{test.mean.low, test.mean.high};
        if (const results::Figure* figure = results::NamedFigure(key).figure; figure != nullptr && figure->range)
            for (double* end : {&interval.low, &interval.high})
                *end = std::clamp(*end, figure->range->low, figure->range->high);
        mean.set(key, test.mean.value);
        intervals.set(key, interval);
        deviations.set(key, test.deviation);
    }
    return mean.set("intervals", intervals).set("standard_deviations", deviations);
}

} // namespace

Value without_seed(const Value& table) {
    Value rest = Value::table();
    for (const std::string& key : table.keys())
        if (key != "seed") rest.append(key, table[key]);
    return rest;
}

void run_grid(Host host, Run run, const std::vector<Combination>& combinations) {
    run_each(host, run, combinations, [&](std::size_t index, const Value& summary) {
        if (run.get()->shards > 1) record_inputs(run, combinations[index].config, summary);
        Value listed = Value::list();
        for (const Value& result : results_in(summary))
            listed.push(Value::table({{"subject", subject_of(result)}, {"figures", numbers_of(result)}}));
        pipeline::record_latest(run, record_prefix(combinations[index]),
                                Value::table({{"format", grid_format}, {"results", listed}}));
    });
}

GridResults::GridResults(Run run, const std::vector<Combination>& combinations) {
    for (const Combination& combination : combinations) {
        const Value record = pipeline::latest_record(run, record_prefix(combination));
        if (record.is_null()) continue;
        refuse_newer_format(record, grid_format, "the grid");
        finished.push_back(&combination);
        for (const Value& result : record["results"].items())
            all.push_back({&combination, result["subject"], result["figures"]});
    }
}

std::vector<GridResult> means_over_seeds(const std::vector<GridResult>& results) {
    std::vector<std::vector<GridResult>> groups;
    for (const GridResult& result : results) {
        const auto unseeded = [](const GridResult& each) { return without_seed(each.run->labels); };
        // Two results of one run are never averaged, even if nothing that is known here tells them apart.
        const auto own = std::ranges::find_if(groups, [&](const std::vector<GridResult>& group) {
            return group.back().run != result.run && group.back().subject == result.subject &&
                   unseeded(group.back()) == unseeded(result);
        });
        (own == groups.end() ? groups.emplace_back() : *own).push_back(result);
    }
    std::vector<GridResult> means;
    means.reserve(groups.size());
    for (const auto& group : groups) means.push_back({group.front().run, group.front().subject, mean_of(group)});
    return means;
}

std::vector<GridResult> by_source(const std::vector<GridResult>& results) {
    std::vector<GridResult> parts;
    for (const GridResult& result : results)
        for (const std::string& source : result.figures["sources"].keys())
            parts.push_back(
                {result.run, Value(result.subject).set("source", source), result.figures["sources"][source]});
    return parts;
}

std::vector<std::string> figure_keys(const std::vector<GridResult>& results) {
    std::vector<std::string> keys;
    for (const GridResult& result : results)
        for (const std::string& key : result.figures.keys())
            if (const Value& figure = result.figures[key];
                figure.is_number() && !std::isnan(figure.number()) && std::ranges::count(keys, key) == 0)
                keys.push_back(key);
    return keys;
}

} // namespace fovea::compare
