// With the fixtures `greys`, `linear` and `lift`, every verdict is known in closed form: an image of level v is
// called dr if 10 v > 5, so lifting it by up to g leaves a margin of 10 (|v - 0.5| - g).
#include "tests/harness/program.hpp"

#include <cmath>
#include <csignal>
#include <thread>

using namespace harness;
using doctest::Approx, fovea::Value;

namespace {

const std::string config = R"(
task.type = "robustness"
model = { type = "linear", classes = ["normal", "dr"] }
decision.healthy = "normal"
optimizer.type = "direct-lsr"
perturbation = { type = "lift", strength = 0.1 }
[data]
type = "greys"
levels = [0.25, 0.45, 0.75, 0.55, 0.52, 0.3]
labels = ["normal", "normal", "dr", "dr", "dr", "dr"]
)";

struct Outcome {
    Csv csv;
    Value summary;
    doctest::String report;

    std::string column(const std::string& name) const {
        std::string cells;
        for (const auto& row : csv.rows) cells += (&row == csv.rows.data() ? "" : " ") + row.at(name);
        return cells;
    }
    double number(std::size_t row, const std::string& name) const { return std::stod(csv.rows.at(row).at(name)); }
    const Value& result(std::size_t index = 0) const { return summary["results"].at(index); }
};

Outcome run(const std::vector<std::string>& overrides = {}) {
    const Scratch scratch;
    const Result result = run_config(scratch, config, overrides);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return {read_csv(scratch / "out/images.csv"), read_json(scratch / "out/summary.json"),
            read(scratch / "out/report.html").c_str()};
}

std::vector<std::string> one_image(const std::string& level, std::vector<std::string> overrides) {
    overrides.insert(overrides.end(), {"data.levels=" + level, "data.labels=dr"});
    return overrides;
}

} // namespace

TEST_CASE("each image gets its verdict, and the figures follow from them") {
    const Outcome outcome = run();
    CHECK(outcome.csv.header == std::vector<std::string>{"image", "label", "perturbation", "strength", "optimizer",
                                                         "predicted", "clean_margin", "verdict", "worst_margin",
                                                         "worst_prediction", "lower_bound", "queries", "amount"});
    CHECK(outcome.column("verdict") == "robust broken robust broken broken wrong");
    CHECK(outcome.column("worst_prediction") == "normal dr dr normal normal normal");
    CHECK(outcome.number(0, "worst_margin") == Approx(1.5));
    CHECK(outcome.number(0, "lower_bound") > 0);
    CHECK(outcome.number(0, "lower_bound") <= 1.5001);
    CHECK(outcome.number(1, "worst_margin") == Approx(0.5 - 10 * outcome.number(1, "amount")));
    CHECK(outcome.number(5, "queries") == 0);

    const Value& result = outcome.result();
    CHECK(result["clean_accuracy"] == 5.0 / 6);
    CHECK(result["attacked_accuracy"] == 2.0 / 6);
    CHECK(result["verified_accuracy"] == 2.0 / 6);
    CHECK(result["attack_success_rate"] == 3.0 / 5);
    CHECK(result["clean_sensitivity"] == 3.0 / 4);
    CHECK(result["attacked_sensitivity"] == 1.0 / 4);
    CHECK(result["verified_specificity"] == 1.0 / 2);
    CHECK(result["diseased_turned_healthy"] == 2.0 / 3);
    CHECK(result["transitions"]["counts"] == toml("[[1, 1], [3, 1]]"));
    // Wilson's interval for 5 of 6.
    CHECK(result["intervals"]["clean_accuracy"].at(0).number() == Approx(0.4365).epsilon(1e-3));
    CHECK(outcome.summary["forward_passes"].number() >= result["queries"].number() + 6);
    CHECK(outcome.report == contains("data:image/jpeg"));
}

TEST_CASE("a deployed model is tested at its own threshold") {
    // A probability of 0.05 is a logit of -2.94, which an image of level 0.206 reaches.
    CHECK(run({"decision.threshold=0.05"}).column("verdict") == "wrong wrong robust robust robust broken");
}

TEST_CASE("with more than two answers, diseased turned healthy is only a lower limit; groups make it exact") {
    const std::vector<std::string> three{"model.slopes=[0, 10, 20]", "model.biases=[5, 0, -9]",
                                         R"(model.classes=["normal", "dr", "amd"])"};
    const Outcome outcome = run(three);
    CHECK(outcome.result()["diseased_turned_healthy_is_lower_limit"] == true);
    CHECK(outcome.report == contains("at least 2 can be made to pass as healthy"));

    std::vector<std::string> grouped = three;
    grouped.emplace_back(R"(decision.groups={refer = ["dr", "amd"], clear = ["normal"]})");
    CHECK(run(grouped).column("expected") == "clear clear refer refer refer refer");
}

TEST_CASE("without labels the clean prediction stands for the label, and the report says so") {
    const Outcome outcome = run({"data.labels=[]"});
    CHECK(outcome.column("verdict") == "robust broken robust broken broken robust");
    CHECK(outcome.report == contains("the clean prediction stands for the label"));
}

TEST_CASE("no verdict is robust without a bound") {
    const std::string open = "undecided broken undecided broken broken wrong";
    CHECK(run({"optimizer.max_queries=6"}).column("verdict") == open);
    CHECK(run({"optimizer.max_queries=200", "perturbation.smooth=false"}).column("verdict") == open);
    const Outcome compared = run({"optimizer.1.type=random", "optimizer.1.max_queries=40"});
    CHECK(compared.result(1)["optimizer"] == "random");
    CHECK(compared.result(1)["undecided"] == 2);
    CHECK(compared.result(0)["robust"] == 2);
}

TEST_CASE("stop = budget goes past the first break to the very worst case") {
    const Outcome outcome = run(one_image("0.51", {"task.stop=budget", "optimizer.max_queries=50"}));
    CHECK(outcome.number(0, "queries") == 50);
    CHECK(outcome.number(0, "worst_margin") == Approx(-0.9));
}

TEST_CASE("results depend on neither the batch size nor the threads") {
    const std::vector<std::string> sweep{"perturbation.strength=[0.03, 0.1, 0.3]", "task.critical=true", "task.audit=5",
                                         "task.recheck=0.5", "task.chance=5"};
    const Outcome usual = run(sweep);
    for (const char* size : {"task.batch_size=1", "task.batch_size=64"}) {
        std::vector<std::string> other = sweep;
        other.insert(other.end(), {size, "--threads", "1"});
        CHECK(run(other).csv.rows == usual.csv.rows);
    }
}

TEST_CASE("in a sweep, a break holds for all larger strengths, and no point is evaluated twice") {
    const Outcome outcome =
        run(one_image("0.65", {"perturbation.strength=[0.4, 0.1, 0.2]", "task.batch_size=1", "task.maps=0"}));
    CHECK(outcome.column("strength") == "0.1 0.2 0.4");
    CHECK(outcome.column("verdict") == "robust broken broken");
    CHECK(outcome.number(2, "queries") == 0);
    CHECK(outcome.number(2, "amount") == outcome.number(1, "amount"));
    CHECK(outcome.summary["forward_passes"] == 1 + outcome.number(0, "queries") + outcome.number(1, "queries"));
    // The centre is common to both boxes.
    CHECK(outcome.number(1, "queries") < run(one_image("0.65", {"perturbation.strength=0.2"})).number(0, "queries"));
}

TEST_CASE("a break that a wider search finds within a narrower box overturns that box's verdict") {
    const std::string notch = "model.notch=[0.8498, 0.8502]";
    REQUIRE(run(one_image("0.8", {notch, "perturbation.strength=0.06"})).column("verdict") == "robust");
    // DIRECT's first trisection of the wider box lands on 0.05.
    CHECK(run(one_image("0.8", {notch, "perturbation.strength=[0.06, 0.075]"})).column("verdict") == "broken broken");
}

TEST_CASE("the critical strength is bracketed, and gives the curve of accuracy") {
    const Outcome outcome = run({"perturbation.strength=0.2", "task.critical=true", "task.critical_precision=0.02"});
    for (const auto& [row, critical] : {std::pair{1, 0.05}, {3, 0.05}, {4, 0.02}}) {
        CHECK(outcome.number(row, "critical_low") <= critical + 1e-6);
        CHECK(outcome.number(row, "critical_high") >= critical - 1e-6);
        CHECK(outcome.number(row, "critical_high") - outcome.number(row, "critical_low") <= 0.004);
    }
    CHECK(outcome.csv.rows[0].at("critical_low") == "0.2");
    CHECK(outcome.csv.rows[0].at("critical_high").empty());
    const Value& curve = outcome.summary["critical"].at(0);
    CHECK(curve["accuracy_high"].items().front() == 5.0 / 6);
    CHECK(curve["accuracy_high"].items().back() == 2.0 / 6);
}

TEST_CASE("an audit overturns a verdict that a narrow dip escaped, and gives the rest a guarantee") {
    const std::string notch = "model.notch=[0.8498, 0.8502]";
    const Outcome unaudited = run(one_image("0.8", {notch, "perturbation.strength=0.06"}));
    const Outcome audited = run(one_image("0.8", {notch, "perturbation.strength=0.06", "task.audit=3000"}));
    CHECK(audited.column("verdict") == "broken");
    CHECK(audited.number(0, "amount") == Approx(0.05).epsilon(1e-3));
    CHECK(audited.column("queries") == unaudited.column("queries"));
    CHECK(audited.result()["audit"]["overturned"] == 1);

    const Value audit = run({"task.audit=299"}).result()["audit"];
    CHECK(audit["samples"] == 2 * 299);
    CHECK(audit["samples_below_bound"] == 0);
    CHECK(audit["breaking_share_below"].number() == Approx(1 - std::pow(0.05, 1.0 / 299)));
}

TEST_CASE("a recheck goes ten times as deep, and counts the robust verdicts that it overturns") {
    // With a floor of 5 queries the search ends before it meets the notch, which covers a sixtieth of the box.
    const std::vector<std::string> hasty =
        one_image("0.8", {"model.notch=[0.761, 0.763]", "perturbation.strength=0.06", "optimizer.min_queries=5"});
    const Outcome unchecked = run(hasty);
    REQUIRE(unchecked.column("verdict") == "robust");
    std::vector<std::string> rechecked = hasty;
    rechecked.emplace_back("task.recheck=1");
    const Outcome outcome = run(rechecked);
    CHECK(outcome.column("verdict") == "broken");
    CHECK(std::abs(outcome.number(0, "amount") + 0.038) <= 0.001);
    CHECK(outcome.column("queries") == unchecked.column("queries"));
    CHECK(outcome.result()["recheck"]["overturned"] == 1);

    const Outcome sound = run({"task.recheck=1"});
    const Value& recheck = sound.result()["recheck"];
    CHECK(recheck["searched"] == 2);
    CHECK(recheck["overturned"] == 0);
    CHECK(recheck["queries"].number() >= 10 * (sound.number(0, "queries") + sound.number(2, "queries")));
    // Wilson's interval for 0 of 2.
    CHECK(recheck["interval"].at(1).number() == Approx(0.6576).epsilon(1e-3));
}

TEST_CASE("a recheck takes the share of the robust verdicts that is asked for") {
    const Value result = run({R"(data={type = "phantom", count = 200, size = 16, diseased = 0})", "task.recheck=0.2",
                              "model.biases=[100, 0]", "optimizer.min_queries=5", "task.pictures=0"})
                             .result();
    REQUIRE(result["robust"] == 200);
    // Three standard deviations of the binomial.
    CHECK(std::abs(result["recheck"]["searched"].number() - 40) <= 17);
}

TEST_CASE("chance gives the share of each box that changes the answer, whatever the verdict") {
    const Outcome outcome = run({"task.chance=2000", "data.levels.5=0.46"});
    CHECK(outcome.column("verdict") == "robust broken robust broken broken wrong");
    const std::vector<double> shares{0, 0.25, 0, 0.25, 0.4, 0.7};
    for (std::size_t row = 0; row < shares.size(); ++row)
        CHECK(std::abs(outcome.number(row, "broken_share") - shares[row]) < 0.035);
    CHECK(std::abs(outcome.result()["chance_accuracy"].number() - (1 - 1.6 / 6)) < 0.012);
    CHECK(outcome.column("queries") == run({"data.levels.5=0.46"}).column("queries"));

    // A box that inherits its break is sampled too.
    const Outcome sweep = run(one_image("0.55", {"task.chance=2000", "perturbation.strength=[0.1, 0.25]"}));
    CHECK(std::abs(sweep.number(1, "broken_share") - 0.4) < 0.035);
}

TEST_CASE("tied or clipped margins give no bound, and a warning") {
    for (const std::string optimizer : {"optimizer.type=auto", "optimizer.type=direct-lsr"}) {
        CAPTURE(optimizer);
        const Scratch scratch;
        const Result tied =
            run_config(scratch, config, one_image("0.8", {optimizer, "model.slopes=[0, 0]", "model.biases=[0, 5]"}));
        CHECK(tied.err == contains("tied or clipped"));
        const auto row = read_csv(scratch / "out/images.csv").rows.at(0);
        CHECK(row.at("verdict") == "undecided");
        CHECK(row.at("lower_bound").empty());
        // A notch in a twenty-fifth of the box, with no slope towards it.
        CHECK(run(one_image("0.8",
                            {optimizer, "model.slopes=[0, 0]", "model.biases=[0, 5]", "model.notch=[0.831, 0.839]"}))
                  .column("verdict") == "broken");
    }
}

TEST_CASE("a chain of 150 parameters gets its verdict") {
    std::string steps;
    for (int step = 0; step < 150; ++step) steps += R"({type = "lift", strength = 0.0001},)";
    const Outcome outcome = run(one_image(
        "0.75", {"optimizer.type=auto", R"(perturbation={type = "chain", steps = [)" + steps + "]}", "task.maps=0"}));
    CHECK(outcome.column("verdict") == "robust");
    CHECK(outcome.number(0, "lower_bound") <= 2.5 - 150 * 0.001 + 1e-3);
}

TEST_CASE("the parameter that moves the margin is the one that is blamed") {
    // Contrast does nothing to an image of one grey.
    const Value blame = run({R"(perturbation={type = "illumination"})"}).summary["parameters"].at(0);
    CHECK(blame["parameter"] == "brightness");
    CHECK(blame["share_of_swing"].number() > 0.98);
}

TEST_CASE("each source gets its own figures, which a requirement can select") {
    const Scratch scratch;
    const std::string gated = config + R"(sources = ["a", "b", "a", "b", "b", "b"]
        [[require]]
        figure = "verified_accuracy"
        min = 1)";
    CHECK(run_config(scratch, gated, {"require.source=a"}).status == 0);
    CHECK(run_config(scratch, gated, {"require.source=b"}).status == 3);
}

TEST_CASE("NaN stops the run and names the image") {
    const Result result = run_config({}, config, {"model.nan_above=0.8"});
    CHECK(result.status == 1);
    CHECK(result.err == contains("gives NaN for 2.png"));
}

TEST_CASE("a perturbation that gives no number, and a model with fewer outputs than it declares, are named") {
    CHECK(run_config({}, config, {"perturbation.strength=1e300"}).err ==
          contains("perturbation \"lift\" gives an image with NaN or infinity"));
    CHECK(run_config({}, config, {"model.slopes=0", "model.outputs=2"}).err ==
          contains("model \"linear\" gives NaN for 0.png"));
}

TEST_CASE("a label that the model does not know is refused with both sets") {
    const Result result = run_config({}, config, {"data.labels.0=cataract"});
    CHECK(result.status == 2);
    CHECK(result.err == contains("the data's labels: cataract, dr, normal"));
    CHECK(result.err == contains("the model's classes: normal, dr"));
}

TEST_CASE("changed weights are noticed, not mixed in") {
    const Scratch scratch;
    scratch.write("w.linear", "1");
    REQUIRE(run_config(scratch, config, {"model.weights=w.linear"}).status == 0);
    scratch.write("w.linear", "22");
    const Result result = run_config(scratch, config, {"model.weights=w.linear"});
    CHECK(result.status == 2);
    CHECK(result.err == contains("the weights have changed"));
}

TEST_CASE("five kills lose and repeat nothing") {
    const std::vector<std::string> large{R"(data={type = "phantom", count = 400, size = 16})",
                                         "perturbation.strength=[0.02, 0.3]", "task.audit=200"};
    const Scratch scratch;
    scratch.write("test.toml", config);
    std::vector<std::string> command{"run", "test.toml", "--out", "out"};
    command.insert(command.end(), large.begin(), large.end());
    const auto recorded = [&] {
        std::error_code missing;
        const std::uintmax_t size = std::filesystem::file_size(scratch / "out/records.jsonl", missing);
        return missing ? 0 : size;
    };
    for (int kill = 0; kill < 5; ++kill) {
        const std::uintmax_t goal = recorded() + 3000;
        Program program(scratch, command);
        for (int waited = 0; recorded() < goal && waited < 10'000; ++waited)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        program.signal(SIGKILL);
    }
    REQUIRE(run_fovea(scratch, command).status == 0);
    const Outcome undisturbed = run(large);
    CHECK(read_csv(scratch / "out/images.csv").rows == undisturbed.csv.rows);
    CHECK(read_json(scratch / "out/summary.json")["results"] == undisturbed.summary["results"]);
}
