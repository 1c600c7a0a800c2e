#include "tests/harness/program.hpp"

using namespace harness;
using doctest::Approx, fovea::Value;

namespace {

/// Learns from the greys 0.4 and 0.6, so that the baseline's distance is |level - 0.5| / 0.1.
void train(const Scratch& scratch) {
    const Result result = run_config(scratch, R"(
task = { type = "train", split = [1, 0, 0] }
data = { type = "greys", levels = [0.4, 0.6, 0.9], labels = ["normal", "normal", "dr"] }
model.type = "mean"
decision.healthy = "normal"
)");
    REQUIRE_MESSAGE(result.status == 0, result.err);
    std::filesystem::rename(scratch / "out/model", scratch / "model");
}

/// The detector's score is the distance from `level`.
Result evaluate(const Scratch& scratch, const std::string& level) {
    return run_config(scratch, R"(
task.type = "evaluate"
data = { type = "greys", levels = [0.3, 0.45, 0.52, 0.6, 0.8], labels = ["normal", "normal", "normal", "dr", "dr"] }
model = { type = "mean", weights = "model" }
decision.healthy = "normal"
)",
                      {"model.level=" + level, "--fresh"});
}

} // namespace

TEST_CASE("a detector stands beside the colours of its healthy training eyes, with a warning unless it beats them") {
    const Scratch scratch;
    train(scratch);
    const Result better = evaluate(scratch, "0");
    REQUIRE_MESSAGE(better.status == 0, better.err);
    CHECK(better.err != contains("does not beat"));
    CHECK(better.out == contains("Colour and sharpness alone give an AUC of 0.83"));
    const Csv csv = read_csv(scratch / "out/images.csv");
    CHECK(std::stod(csv.rows.at(0).at("colour_distance")) == Approx(2).epsilon(1e-3));
    CHECK(std::stod(csv.rows.at(4).at("colour_distance")) == Approx(3).epsilon(1e-3));
    // Colour puts five of the six pairs in order: only 0.6 ranks below a healthy eye, 0.3.
    const Value figures = read_json(scratch / "out/summary.json")["colour_baseline"];
    CHECK(figures["auc"].number() == Approx(5.0 / 6));
    CHECK(figures["gain"].number() == Approx(1.0 / 6));

    CHECK(evaluate(scratch, "0.5").err == contains("the detector does not beat colour and sharpness alone"));
}

TEST_CASE("a model folder may lack the baseline, but a damaged or newer one is refused") {
    const Scratch scratch;
    train(scratch);
    scratch.write("model/colour-baseline.json", R"({"format": 2})");
    CHECK(evaluate(scratch, "0").err == contains("a newer Fovea wrote"));
    scratch.write("model/colour-baseline.json", R"({"format": 1, "mean": [1]})");
    CHECK(evaluate(scratch, "0").err == contains("colour-baseline.json is damaged"));
    std::filesystem::remove(scratch / "model/colour-baseline.json");
    CHECK(evaluate(scratch, "0").status == 0);
    CHECK_FALSE(read_json(scratch / "out/summary.json").has("colour_baseline"));
}
