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

    std::string fit_text() const {
        const std::string file = harness::read(scratch / "kept.json");
        const std::size_t start = file.find('{', file.find(R"("fit")"));
        return file.substr(start, file.find('}', start) + 1 - start);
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

TEST_CASE_FIXTURE(Screening, "a calibrator is refused for another system, in each task, with what differs") {
    for (const std::string task : {"predict", "calibrate"}) {
        CAPTURE(task);
        const auto refusal = [&](const std::string& key) {
            const harness::Result result = run(task, {key});
            CHECK(result.status == 2);
            CHECK(result.err == contains("the calibrator"));
            return result.err;
        };
        CHECK(refusal("model.std=0.5") == contains("other preprocessing (std)"));
        CHECK(refusal("model.interpolation=nearest") == contains("other preprocessing (interpolation)"));
        CHECK(refusal("model.slopes=[11]") == contains("other outputs for a trial photograph"));
        scratch.write("other.linear", "22");
        CHECK(refusal("model.weights=other.linear") == contains("other weights"));
    }
    CHECK(run("predict", {"model.fit=stretch", "model.mean=0", "model.resizer=pillow"}).status == 0);
}

TEST_CASE_FIXTURE(Screening, "a calibrator of format 1 applies under any preprocessing, but not to other weights") {
    scratch.write("kept.json", R"({"format": 1, "type": "platt", "fit": )" + fit_text() + R"(, "diseased_share": 0.5,
                                   "threshold": 5, "support": [1, 9], "weights": "1", "healthy": ["normal"]})");
    REQUIRE(run("evaluate", {"model.std=0.5"}).status == 0);
    const Value summary = harness::read_json(scratch / "out/summary.json");
    CHECK(summary["sensitivity"] == 1);
    CHECK_FALSE(summary.has("trained_on"));
    scratch.write("w.linear", "22");
    CHECK(run("evaluate").err == contains("other weights"));
}

TEST_CASE_FIXTURE(Screening, "the photographs and patients that a threshold was chosen on are counted") {
    const std::string patients = "data.groups=[ann,bo,cy,di,ed,flo,gus,hal,ida,jo]";
    const std::string clinic = "data.sources=[a,a,a,a,a,a,a,a,a,a]";
    REQUIRE(harness::run_config(scratch, calibration, {patients, clinic, "--fresh"}).status == 0);
    scratch.write("kept.json", harness::read(scratch / "out/calibrator.json"));
    CHECK(harness::read_json(scratch / "kept.json")["format"] == 2);
    CHECK(harness::read(scratch / "kept.json").find("gus") == std::string::npos);

    const auto counted = [&](const std::vector<std::string>& keys) {
        REQUIRE(run("evaluate", keys).status == 0);
        return harness::read_json(scratch / "out/summary.json")["trained_on"];
    };
    // Of the four photographs, one cannot be read.
    CHECK(counted({"data.sources=[a,a,a,a]"}) == 3);
    CHECK(counted({"data.sources=[b,b,b,a]"}) == 1);
    CHECK(counted({}) == 0);
    CHECK(counted({"data.levels.0=0.1"}) == 1);
    CHECK(run("evaluate", {"data.levels.0=0.1"}).err == contains("the threshold was chosen on 1 of these images"));
}

TEST_CASE_FIXTURE(Screening, "a resume is refused if a recorded output or margin is no longer what the model gives") {
    for (const std::string task : {"predict", "evaluate", "robustness"}) {
        CAPTURE(task);
        // The first image scores 4.5, which is 0.5 below the threshold.
        std::vector<std::string> keys{"task.type=" + task};
        if (task == "robustness") keys.emplace_back(R"(perturbation={type = "illumination", strength = 0.1})");
        REQUIRE(run(task, keys).status == 0);
        const Value passes = harness::read_json(scratch / "out/summary.json")["forward_passes"];
        const std::string records = harness::read(scratch / "out/records.jsonl");
        const std::string field = task == "robustness" ? R"("margin":)" : R"("outputs":[)";
        const std::size_t start = records.find(field, records.find("image/00000000")) + field.size();
        const auto resume_with = [&](double shift) {
            std::size_t length = 0;
            const double recorded = std::stod(records.substr(start), &length);
            scratch.write("out/records.jsonl",
                          std::string(records).replace(start, length, std::to_string(recorded + shift)));
            return harness::run_config(scratch, screening, keys);
        };
        CHECK(resume_with(1e-4).status == 0);
        CHECK(harness::read_json(scratch / "out/summary.json")["forward_passes"] == passes);
        const harness::Result refused = resume_with(0.05);
        CHECK(refused.status == 2);
        CHECK(refused.err == contains("what the model gives for 0.png has changed"));
    }
}

TEST_CASE_FIXTURE(Screening, "photographs without a grade are listed as skipped, and move no figure or threshold") {
    const std::vector<std::string> more{
        "data.levels=[0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.85, 0.9, 0.11, 0.12]",
        "data.labels=[normal,normal,normal,normal,normal,dr,dr,dr,dr,dr,Unreadable,unknown]", "task.sensitivity=0.99",
        "--fresh"};
    const harness::Result result = harness::run_config(scratch, calibration, more);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(harness::read_json(scratch / "out/summary.json")["threshold"].number() == Approx(5));
    CHECK(harness::read_csv(scratch / "out/skipped.csv").rows.at(0).at("reason") ==
          "its label, \"Unreadable\", means that it has no grade");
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
