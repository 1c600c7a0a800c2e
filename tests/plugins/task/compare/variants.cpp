#include "bench.hpp"

#include <cmath>
#include <numbers>

using namespace harness;
using doctest::Approx, fovea::Value;

namespace {

const std::string base = R"(
task = { type = "compare", folds = 2, epochs = 1, batch_size = 4 }
data = { type = "phantom", count = 24, size = 16 }
model = { type = "ganomaly", size = 16, width = 4, latent = 4 }
decision.healthy = "normal"
augmentation = { type = "lift", strength = 0.1, probability = 0.5 }
[[variant]]
name = "plain"
augmentation = []
[[variant]]
name = "other"
)";

Value summary_of(const Scratch& scratch, const std::string& config, const std::vector<std::string>& keys = {}) {
    const Result result = run_config(scratch, config, keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_json(scratch / "out/summary.json");
}

doctest::String config_of(const Scratch& scratch, const std::string& variant) {
    return read(scratch / "out/variants" / variant / "fold-1/config.toml").c_str();
}

} // namespace

TEST_CASE("each variant is trained with its own keys over the same folds, and the pairs are tested") {
    const Scratch scratch;
    const Value summary = summary_of(scratch, base + R"("task.learning_rate" = 0.02
        "augmentation.0.strength" = 0.3
        model = { latent = 6, filter = [{ type = "lift", strength = 0 }] }
        )");
    CHECK(config_of(scratch, "plain") != contains("lift"));
    for (const char* line : {"learning_rate = 0.02", "strength = 0.3", "probability = 0.5", "latent = 6", "width = 4"})
        CHECK(config_of(scratch, "other") == contains(line));

    std::vector<double> differences;
    for (const std::string fold : {"fold-0", "fold-1"}) {
        const path plain = scratch / "out/variants/plain" / fold;
        const path other = scratch / "out/variants/other" / fold;
        CHECK(read(plain / "split.json") == read(other / "split.json"));
        differences.push_back(read_json(other / "summary.json")["test"]["auc"].number() -
                              read_json(plain / "summary.json")["test"]["auc"].number());
    }
    // With two folds t is the differences' sum over their gap, and follows Cauchy's distribution.
    const double t = (differences[0] + differences[1]) / std::abs(differences[0] - differences[1]);
    const double ratio = 12.0 / read_json(scratch / "out/variants/plain/fold-0/split.json")["parts"]["train"].size();
    const Value test = pick(summary["tests"], "figure = 'auc', baseline = 'plain', variant = 'other'");
    CHECK(test["t"].number() == Approx(t));
    CHECK(test["p"].number() == Approx(1 - 2 * std::atan(std::abs(t)) / std::numbers::pi));
    CHECK(test["t_corrected"].number() == Approx(t / std::sqrt(1 + 2 * ratio)));
    CHECK(read_csv(scratch / "out/folds.csv").rows.size() == 4);

    const Result again = run_fovea(scratch, {"run", "out/config.toml", "--out", "out"});
    CHECK_MESSAGE(again.status == 0, again.err);
    CHECK(read_json(scratch / "out/summary.json")["tests"] == summary["tests"]);
}

TEST_CASE("classifiers are trained in shards, and their folds can then be compared image by image") {
    const Scratch scratch;
    scratch.write("test.toml", base + "task.learning_rate = 0.01");
    const std::string classifier = "model={type='resnet',depth=10,width=4,size=32}";
    for (const std::string shard : {"0", "1"})
        REQUIRE(run_fovea(scratch, {"run", "test.toml", classifier, "--shard", shard + "/2", "--out", shard}).status ==
                0);
    CHECK(read_csv(scratch / "0/folds.csv").rows.size() == 2);
    REQUIRE(run_fovea(scratch, {"merge", "0", "1", "--out", "cv"}).status == 0);
    const Value merged = read_json(scratch / "cv/summary.json");
    for (const std::string figure : {"accuracy", "f1_weighted", "mcc", "auc"})
        CHECK(pick(merged["tests"], "figure = '" + figure + "'")["folds"] == 2);

    const Value pooled = summary_of(scratch, R"(task.type = "compare"
        run = [{ path = "cv/variants/plain/fold-*", model = "plain", data = "all" },
               { path = "cv/variants/other/fold-*", model = "other", data = "all" }])");
    const Value test = pick(pooled["tests"], "figure = 'accuracy', images = 24");
    // The folds are of one size, so the mean of their accuracies is the accuracy of them all.
    CHECK(test["value"].number() == Approx(pick(merged["results"], "variant = 'other'")["accuracy"].number()));
    CHECK(pick(pooled["results"], "model = 'other'")["auc"].number() ==
          Approx(pick(merged["results"], "variant = 'other'")["auc"].number()));
}

TEST_CASE("the manual's variants pass `fovea check`") {
    const std::string manual = read(source_path("docs/comparing.md"));
    const std::size_t start = manual.rfind("```toml") + 7;
    const Scratch scratch;
    scratch.write("manual.toml", manual.substr(start, manual.find("```", start) - start));
    const Result result =
        run_fovea(scratch, {"check", "manual.toml", "data={type='phantom',size=32}", "model.width=4", "model.size=32"});
    CHECK_MESSAGE(result.status == 0, result.err);
    CHECK(result.out == contains("trainings: 15"));
}

TEST_CASE("a variant's weights are found from the config's folder") {
    const Scratch scratch;
    scratch.write("configs/compare.toml", base + "model.weights = 'missing'");
    const Result result = run_fovea(scratch, {"check", "configs/compare.toml"});
    CHECK(result.status == 2);
    CHECK(result.err == contains("configs/missing"));
}

TEST_CASE("a faulty variant is refused before any training") {
    const Scratch scratch;
    const auto refusal = [&](const std::string& lines, const std::vector<std::string>& keys = {}) {
        const Result result = run_config(scratch, base + lines, keys);
        CHECK(result.status == 2);
        CHECK(!std::filesystem::exists(scratch / "out"));
        return result.err;
    };
    CHECK(refusal("task.learning_rat = 1") == contains("did you mean \"learning_rate\""));
    CHECK(refusal("'model.widht' = 8") == contains("test.toml:12: model \"ganomaly\" has no parameter \"widht\""));
    CHECK(refusal("epochs = 2") == contains("a config has no key \"epochs\""));
    CHECK(refusal("task.baseline = 'plain'") == contains("a variant has no such key"));
    CHECK(refusal("'augmentation.3.strength' = 0.2") == contains("no place in this list"));
    CHECK(refusal("task.epochs = 2\n'task.epochs' = 3") == contains("given twice"));
    for (const char* line : {"seed = 1", "data.count = 30", "task.split = [0.5, 0.5, 0]", "'task.folds' = 3"})
        CHECK(refusal(line) == contains("the same folds"));
    CHECK(refusal("", {"variant.1.name=Plain"}) == contains("two variants are called"));
    CHECK(refusal("", {"variant.1.name=a/b"}) == contains("no slash"));
    CHECK(refusal("[[variant]]") == contains("number 3 has no name"));
    CHECK(refusal("", {"task.baseline=none"}) == contains("it is one of: plain, other"));
    CHECK(refusal("", {"task={type='compare'}"}) == contains("task.folds = 5"));
}
