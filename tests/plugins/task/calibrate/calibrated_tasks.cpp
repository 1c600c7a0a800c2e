// A detector whose score is ten times an image's grey, with its calibrator, in the tasks that use one.
#include "tests/harness/program.hpp"

#include <cmath>

using doctest::Approx;
using fovea::Value;
using harness::contains;

namespace {

const std::string model =
    R"(model = { type = "linear", slopes = [10], biases = [0], output = "score", weights = "w.linear" }
)";

const std::string calibration = model + R"(
task = { type = "calibrate" }
calibrator = { type = "platt" }
decision = { healthy = ["normal"] }
[data]
type = "greys"
levels = [0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.85, 0.9]
labels = ["normal", "normal", "normal", "normal", "normal", "dr", "dr", "dr", "dr", "dr"]
)";

const std::string screening = model + R"(
calibrator = { fitted = "kept.json" }
[data]
type = "greys"
levels = [0.45, 0.99, -1, 0.52]
labels = ["normal", "amd", "normal", "amd"]
groups = ["ann", "bo", "cy", "di"]
on_error = "skip"
)";

struct Screening {
    Screening() {
        scratch.write("w.linear", "1");
        const auto result = harness::run_config(scratch, calibration);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        std::filesystem::copy(scratch / "out/calibrator.json", scratch / "kept.json");
    }

    harness::Result run(const std::string& task, std::vector<std::string> overrides = {}) const {
        overrides.insert(overrides.end(), {"task.type=" + task, "--fresh"});
        return harness::run_config(scratch, screening, overrides);
    }

    /// The classes mirror each other about a score of 5.
    double probability(double score) const {
        return 1 / (1 + std::exp(-harness::read_json(scratch / "kept.json")["fit"]["slope"].number() * (score - 5)));
    }

    harness::Scratch scratch;
};

} // namespace

TEST_CASE_FIXTURE(Screening, "predict decides at the stored threshold, and gives probabilities and flags") {
    REQUIRE(run("predict").status == 0);
    const auto rows = harness::read_csv(scratch / "out/images.csv").rows;
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].at("predicted") == "healthy");
    CHECK(rows[2].at("predicted") == "diseased");
    CHECK(std::stod(rows[0].at("probability")) == Approx(probability(4.5)));
    CHECK(rows[0].at("outside_support") == "0");
    CHECK(rows[1].at("outside_support") == "1");
}

TEST_CASE_FIXTURE(Screening, "the worklist runs from the highest score down, and lists what was not assessed") {
    REQUIRE(run("predict").status == 0);
    const auto rows = harness::read_csv(scratch / "out/worklist.csv").rows;
    std::string patients;
    for (const auto& row : rows) patients += row.at("group") + ' ';
    CHECK(patients == "bo di ann cy ");
    CHECK(rows.back().at("predicted") == "not assessed");
}

TEST_CASE_FIXTURE(Screening, "evaluate gives the mean probability of a disease that the calibrator never saw") {
    REQUIRE(run("evaluate").status == 0);
    const Value summary = harness::read_json(scratch / "out/summary.json");
    CHECK(summary["sensitivity"] == 1);
    CHECK(summary["labels"]["amd"]["mean_probability"].number() == Approx((probability(9.9) + probability(5.2)) / 2));
}

TEST_CASE_FIXTURE(Screening,
                  "robustness finds the dimming that turns diseased into healthy, with margins on the raw score") {
    REQUIRE(run("robustness", {R"(perturbation={type = "illumination", strength = 0.1})"}).status == 0);
    const auto rows = harness::read_csv(scratch / "out/images.csv").rows;
    CHECK(rows.at(1).at("verdict") == "robust");
    CHECK(std::stod(rows.at(1).at("clean_margin")) == Approx(4.9));
    CHECK(rows.at(2).at("verdict") == "broken");
    CHECK(rows.at(2).at("worst_prediction") == "healthy");
}

TEST_CASE_FIXTURE(Screening, "a calibrator of other weights is warned of") {
    CHECK(run("predict").err != contains("other weights"));
    scratch.write("w.linear", "22");
    CHECK(run("predict").err == contains("other weights"));
}

TEST_CASE_FIXTURE(Screening, "a calibrator is refused beside cuts, on logits, and without its file") {
    CHECK(run("predict", {"decision.cuts=[3]"}).err == contains("two thresholds"));
    CHECK(run("predict", {"model.output=logits"}).err == contains("needs a score"));
    CHECK(run("predict", {"calibrator.fitted=gone.json"}).status == 2);
}

TEST_CASE_FIXTURE(Screening, "a run is not resumed with another calibrator") {
    REQUIRE(run("predict").status == 0);
    REQUIRE(harness::run_config(scratch, screening, {"task.type=predict"}).status == 0);
    std::string text = harness::read(scratch / "kept.json");
    scratch.write("kept.json", text.insert(text.find("\"threshold\": ") + 13, "1"));
    CHECK(harness::run_config(scratch, screening, {"task.type=predict"}).err == contains("calibrator has changed"));
}

TEST_CASE_FIXTURE(Screening, "calibrating on images that the model was trained on is warned of") {
    const std::string records = harness::read(scratch / "out/records.jsonl");
    const std::string hash = records.substr(records.find(R"("hash":")", records.find("0.png")) + 8, 64);
    scratch.write("trained-on.sha256", hash + "  0.png\n");
    CHECK(harness::run_config(scratch, calibration, {"--fresh"}).err == contains("trained on 1 of these images"));
}
