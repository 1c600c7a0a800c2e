#include "tests/cluster/cluster.hpp"

#include <cmath>
#include <csignal>
#include <numbers>
#include <set>
#include <thread>

using namespace harness;
using doctest::Approx, fovea::Value;
namespace fs = std::filesystem;

namespace {

/// The model calls a grey diseased above a tenth of its first bias: 5 is right for all six, and 3.5 for four.
const std::string greys = R"(
task.type = "evaluate"
data = { type = "greys", levels = [0.2, 0.4, 0.45, 0.6, 0.7, 0.8], labels = ["ok", "ok", "ok", "dr", "dr", "dr"] }
model = { type = "linear", classes = ["ok", "dr"] }
decision.healthy = "ok"
)";
const std::string by_bias = greys + "[grid]\n'model.biases.0' = [5, 3.5]\nseed = [0, 1]\n";
const std::string sums = "task.type = 'count'\n[grid]\n";

Value summary_of(const Scratch& scratch, const std::string& config, const Words& more = {}) {
    const Result result = run_config(scratch, config, more);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_json(scratch / "out/summary.json");
}

Words column(const path& file, const std::string& name) {
    Words cells;
    for (const auto& row : read_csv(file).rows) cells.push_back(row.at(name));
    return cells;
}

doctest::String refusal_of(const std::string& config, const Words& more = {}) {
    const Scratch scratch;
    const Result result = run_config(scratch, config, more);
    CHECK(result.status == 2);
    CHECK(!fs::exists(scratch / "out"));
    return result.err;
}

} // namespace

TEST_CASE("each combination is the run that its overrides give, and has a row") {
    const Scratch scratch;
    const Words biases{"model.biases=[0, 0]"};
    summary_of(scratch, by_bias, biases);
    const path csv = scratch / "out/grid.csv";
    CHECK(column(csv, "model.biases.0") == Words{"5", "5", "3.5", "3.5"});
    CHECK(column(csv, "seed") == Words{"0", "1", "0", "1"});
    CHECK(column(csv, "accuracy") == Words{"1", "1", "0.6666667", "0.6666667"});

    scratch.write("alone.toml", greys);
    REQUIRE(run_fovea(scratch, {"run", "alone.toml", "model.biases=[3.5, 0]", "seed=1", "--out", "alone"}).status == 0);
    for (const char* file : {"config.toml", "images.csv"})
        CHECK(read(scratch / "out" / column(csv, "run").back() / file) == read(scratch / "alone" / file));
}

TEST_CASE("a search has a row for each strength") {
    const Scratch scratch;
    const Value summary = summary_of(scratch, greys + R"(
        perturbation = { type = "lift", strength = [0.01, 0.12] }
        optimizer = { type = "direct-lsr", max_queries = 20 }
        grid.seed = [0, 1])",
                                     {"task.type=robustness"});
    CHECK(column(scratch / "out/grid.csv", "attacked_accuracy") == Words{"1", "0.5", "1", "0.5"});
    CHECK(summary["means"].size() == 2);
    CHECK(summary["means"].at(1)["strength"] == 0.12);
    CHECK(summary["means"].at(1)["attacked_accuracy"] == 0.5);
}

TEST_CASE("the mean over seeds has Student's interval, within the figure's range") {
    const Scratch scratch;
    scratch.write("alone.toml", greys);
    const std::vector<Words> runs{
        {"--out", "base"}, {"--out", "model-0"}, {"--out", "model-1", "model.biases=[3.5, 0]", "data.sample=5"}};
    for (const Words& run : runs) REQUIRE(run_fovea(scratch, Words{"run", "alone.toml"} + run).status == 0);
    const Value mean = summary_of(scratch, R"(
        task.type = "compare"
        run = [{ path = "base", model = "base" }, { path = "model-${seed}", model = "new" }]
        grid.seed = [0, 1])")["means"]
                           .at(1);
    CHECK(mean["model"] == "new");
    CHECK(mean["seeds"] == 2);
    CHECK(mean["images"] == 5.5);
    CHECK(mean["standard_deviations"]["images"].number() == Approx(std::sqrt(0.5)));
    // With two values, t follows Cauchy's distribution.
    CHECK(mean["intervals"]["images"].at(1).number() == Approx(5.5 + 0.5 * std::tan(0.475 * std::numbers::pi)));
    CHECK(mean["intervals"]["accuracy"] == toml("[0.0, 1.0]"));
}

TEST_CASE("a warning that several runs give is listed once") {
    const Value warnings = summary_of(Scratch(), greys + "grid.seed = [0, 1, 2]", {"model.biases=[50, 0]"})["warnings"];
    REQUIRE(warnings.size() == 1);
    CHECK(warnings.at(0).text().c_str() == contains("seed-0 and 2 more: the model gives the same answer"));
}

TEST_CASE("the sample stays the same over seeds, unless its own seed changes") {
    const Scratch scratch;
    const auto samples = [&](const std::string& grid) {
        const Value summary = summary_of(scratch, greys + "seed = 2\n[grid]\n" + grid, {"data.sample=3", "--fresh"});
        std::set<Words> found;
        for (const Value& run : summary["grid"].items())
            found.insert(column(scratch / "out" / run["run"].text() / "images.csv", "image"));
        return found;
    };
    const std::set<Words> kept = samples("seed = [0, 1, 3, 4]");
    CHECK(kept.size() == 1);
    CHECK(kept == samples("data.sample_seed = [2]"));
    CHECK(samples("data.sample_seed = [0, 1, 3, 4]").size() > 1);
}

TEST_CASE("paths start from the config, name their runs, and hold when the stored config resumes") {
    const Scratch scratch;
    scratch.write("configs/a/model.linear", "a");
    scratch.write("configs/b/model.linear", "bb");
    scratch.write("configs/models.toml", greys + "grid.model.weights = ['a/model.linear', 'b/model.linear']");
    REQUIRE(run_fovea(scratch, {"run", "configs/models.toml"}).status == 0);
    CHECK(read_json(scratch / "runs/models/weights-b/summary.json")["hashes"]["weights"] == "2");
    const std::string before = read(scratch / "runs/models/grid.csv");
    for (const Words& more : {Words{}, {"--fresh"}, {"data.on_error=skip"}}) {
        const Result again = run_fovea(scratch, Words{"run", "runs/models/config.toml", "--out", "runs/models"} + more);
        CHECK_MESSAGE(again.status == 0, again.err);
        CHECK(read(scratch / "runs/models/grid.csv") == before);
    }
    scratch.write("configs/b/model.linear", "changed");
    CHECK(run_fovea(scratch, {"run", "configs/models.toml", "data.on_error=skip"}).status == 2);
}

TEST_CASE("a variant sets several keys under one name, and overrides reach into a grid") {
    const Scratch scratch;
    const std::string variants = R"('task.pause' = [0]
        [[grid.size]]
        name = "small"
        task = { to = 2, write = "${size}.txt" }
        [[grid.size]]
        name = "large"
        "task.to" = 4)";
    summary_of(scratch, sums + variants, {"grid.size.1.task.to=5", "grid.task.pause=[0,1]"});
    CHECK(column(scratch / "out/grid.csv", "size") == Words{"small", "large", "small", "large"});
    CHECK(column(scratch / "out/grid.csv", "sum") == Words{"3", "15", "3", "15"});
    CHECK(read(scratch / "out/pause-1_size-small/small.txt") == "3");
    CHECK(summary_of(scratch, sums + variants, {"grid={}", "--fresh"})["sum"] == 6);
}

TEST_CASE("a file of overrides may have comments, blank lines and any line ends") {
    const Scratch scratch;
    scratch.write("small.txt", "# Two runs.\r\n  \r\ngrid.task.to=[2, 4]\rtask.write=sum.txt\r\n");
    summary_of(scratch, sums, {"@small.txt"});
    CHECK(read(scratch / "out/to-4/sum.txt") == "10");
}

TEST_CASE("an interrupted grid reports what is done and resumes, and its lists may grow") {
    const Scratch scratch;
    scratch.write("test.toml", "task = { type = 'count', pause = 20 }\ngrid.task.to = [2, 50]");
    Program program(scratch, {"run", "test.toml", "--out", "out"});
    while (!fs::exists(scratch / "out/to-50/records.jsonl")) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    program.signal(SIGINT);
    CHECK(program.wait().status == 130);
    CHECK(column(scratch / "out/grid.csv", "sum") == Words{"3"});
    CHECK(run_fovea(scratch, {"table", "out"}).err == contains("is not finished"));

    const std::string finished = read(scratch / "out/to-2/records.jsonl");
    CHECK(run_fovea(scratch, {"run", "test.toml", "--out", "out", "grid.task.to=[2,50,4]"}).status == 0);
    CHECK(column(scratch / "out/grid.csv", "sum") == Words{"3", "1275", "10"});
    CHECK(read(scratch / "out/to-2/records.jsonl") == finished);
    CHECK(run_fovea(scratch, {"run", "test.toml", "--out", "out"}).err == contains("holds a run of another config"));
}

TEST_CASE("shards and Slurm give the table of a single run, and the merge judges each run's gates") {
    const Cluster cluster;
    const std::string config = by_bias + "[[require]]\nfigure = 'accuracy'\nmin = 0.9\n";
    const Words biases{"model.biases=[0, 0]"};
    cluster.write("test.toml", config);
    const Result whole = run_fovea(cluster, Words{"run", "test.toml", "--out", "whole"} + biases);
    CHECK(whole.status == 3);
    CHECK(whole.err == contains("3.5_seed-1: accuracy is 0.6667, below the required 0.9"));

    run_three_shards(cluster, biases);
    CHECK(read_csv(cluster / "s/1/grid.csv").rows.size() == 1);
    CHECK(merge_three(cluster).status == 3);
    CHECK(read(cluster / "all/grid.csv") == read(cluster / "whole/grid.csv"));

    REQUIRE(cluster.submit(biases).status == 0);
    cluster.finish({"1_0", "1_1", "1_2"});
    REQUIRE(cluster.submit(biases + Words{"require.min=0.5"}).status == 0);
    cluster.finish({"3"});
    CHECK(read(cluster / "out/grid.csv") == read(cluster / "whole/grid.csv"));
    CHECK(cluster.summary()["gates"].size() == 4);
    CHECK(cluster.submit(biases).status == 3);
}

TEST_CASE("shards that met other weights are not merged") {
    const Scratch scratch;
    scratch.write("test.toml", greys + "grid.seed = [0, 1, 2]");
    for (int shard = 0; shard < 3; ++shard) {
        scratch.write("w.linear", shard == 2 ? "changed" : "");
        REQUIRE(run_shard(scratch, shard, {"model.weights=w.linear"}).status == 0);
    }
    CHECK(merge_three(scratch).err == contains("the data or the weights differ"));
}

TEST_CASE("check says what would run, and a comparison takes a grid's runs but not the grid") {
    const Scratch scratch;
    summary_of(scratch, greys + "grid.model.biases = [[5, 0], [3.5, 0]]");
    const Result checked = run_fovea(scratch, {"check", "test.toml"});
    CHECK(checked.out == contains("task: evaluate\ndata: 6 images"));
    CHECK(checked.out == contains("runs: 2"));
    scratch.write("compare.toml", "task = { type = 'compare', runs = 'out/*' }");
    CHECK(run_fovea(scratch, {"run", "compare.toml"}).status == 0);
    CHECK(run_fovea(scratch, {"check", "compare.toml", "task.runs=out"}).err == contains("is a grid of runs"));
}

TEST_CASE("a fault in any combination is refused before any run") {
    CHECK(refusal_of(sums + "'task.too' = [1]") == contains("test.toml:3: task \"count\" has no parameter \"too\""));
    CHECK(refusal_of(sums + "sed = [1]") == contains("did you mean \"seed\""));
    CHECK(refusal_of(sums + "'task.to' = [1, 0]") == contains("from 1 to"));
    CHECK(refusal_of(sums + "'task.fail' = ['throw', 'construct']") == contains("told to refuse"));
    CHECK(refusal_of(sums + "seed = 1") == contains("must be a list"));
    CHECK(refusal_of(sums + "seed = []") == contains("must be a list"));
    CHECK(refusal_of(sums + "seed = [1, 1]") == contains("has the value 1 twice"));
    CHECK(refusal_of(sums + "seed = [1]\nsize = [{ name = 'a', seed = 2 }]") == contains("seed is given twice"));
    CHECK(refusal_of(sums + "size = [{ name = 'a' }, { seed = 2 }]") == contains("size number 2 has no name"));
    CHECK(refusal_of(sums + "'grid.seed' = [[1]]") == contains("cannot set a grid"));
    CHECK(refusal_of(sums + "seed = [0, 1]", {"seed=2"}) == contains("as in grid.seed=[VALUE]"));
    const std::string many = " = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]\n";
    CHECK(refusal_of(sums + "seed" + many + "task.to" + many + "task.pause" + many) == contains("at most 1000 runs"));
}
