// The fixture `linear` calls an image dr if 10 times its mean is above 5, and takes 8x8 pixels.
#include "tests/harness/program.hpp"

using namespace harness;
using doctest::Approx, fovea::Value;

namespace {

const std::string greys = R"(
task.type = "robustness"
model = { type = "linear", classes = ["normal", "dr"] }
decision.healthy = "normal"
optimizer = { type = "direct-lsr", max_queries = 40 }
data = { type = "greys", levels = [0.2, 0.55, 0.7, 0.95], labels = ["normal", "dr", "dr", "dr"] }
)";

/// Its left sixth is black, and the rest is 0.8. A centre crop sees the middle third.
void write_wide_photograph(const Scratch& scratch) {
    const std::string row = std::string(400, '\0') + std::string(2000, static_cast<char>(204));
    std::string file = "P5 2400 800 255\n";
    for (int y = 0; y < 800; ++y) file += row;
    scratch.write("photos/dr/wide.pgm", file);
}

Csv results_of(const Scratch& scratch, const std::string& config, std::vector<std::string> overrides = {}) {
    overrides.emplace_back("--fresh");
    const Result result = run_config(scratch, config, overrides);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_csv(scratch / "out/images.csv");
}

} // namespace

TEST_CASE("at the camera a shift shows the rest of the photograph, and at the model black") {
    const Scratch scratch;
    write_wide_photograph(scratch);
    const auto margin = [&](const std::string& perturbation) {
        const std::string config = R"(
task.type = "robustness"
data.path = "photos"
model = { type = "linear", classes = ["normal", "dr"], fit = "center-crop" }
perturbation = )";
        return Approx(std::stod(results_of(scratch, config + perturbation).rows.at(0).at("worst_margin")))
            .epsilon(1e-3);
    };
    const std::string shift = R"({ type = "geometric", strength = 0, shift_x = 0.25, stage = )";
    const std::string dim = R"({ type = "illumination", strength = 0, brightness = 0.5 })";
    CHECK(margin(shift + R"("camera" })") == 3);
    CHECK(margin(shift + R"("model" })") == 8 * 0.75 - 5);
    CHECK(margin(R"({ type = "chain", steps = [)" + shift + R"("camera" }, )" + dim + "] }") == -1);
}

TEST_CASE("at strength 0 a camera fault leaves the margin of a large photograph exactly as it was") {
    const Scratch scratch;
    const std::string config = R"(
task.type = "robustness"
data = { type = "phantom", count = 1, size = 500 }
model = { type = "linear", classes = ["normal", "dr"], fit = "fundus", size = 8 }
perturbation = [{ type = "haze", strength = 0 }, { type = "geometric", strength = 0, stage = "camera" }]
)";
    const Csv csv = results_of(scratch, config, {R"(data.label_map={dr = "normal"})"});
    REQUIRE(csv.rows.size() == 2);
    for (const auto& row : csv.rows) {
        CHECK(row.at("verdict") == "robust");
        CHECK(row.at("worst_margin") == row.at("clean_margin"));
    }
}

TEST_CASE("the report opens with the faults, ranked by the diseased eyes that they hide") {
    const Scratch scratch;
    // The light falls to 2^(-stops / 2.2) of the value: to 0.85 for half a stop, and to 0.62 for one and a half.
    results_of(scratch, greys + R"(perturbation = [
        { type = "jpeg", strength = 0.2 },
        { type = "uneven-light", name = "dim", exposure = [-0.5, 0], strength = 0 },
        { type = "uneven-light", name = "dark", exposure = [-1.5, 0], strength = 0 }])");
    const Value ranking = read_json(scratch / "out/summary.json")["ranking"];
    std::string order;
    for (const Value& entry : ranking.items())
        order += entry["perturbation"].text() + ' ' + std::to_string(entry["hidden"].as<int>()) + ", ";
    CHECK(order == "dark 2, dim 1, jpeg 0, ");
    const std::string report = read(scratch / "out/report.html");
    CHECK(report.find("up to 2.8 times too much or too little light") < report.find("<h2 id"));
    CHECK(report.find("1. dark") < report.find("Clean accuracy"));
    CHECK(report.find("3. jpeg") < report.find("Clean accuracy"));
    CHECK(report.find("at strength") == std::string::npos);
}

TEST_CASE("a review shows the worst cases of a camera fault") {
    const Scratch scratch;
    results_of(scratch, greys + R"(perturbation = { type = "small-pupil", strength = [0.5, 1] })",
               {"task.stop=budget"});
    scratch.write("review.toml", R"(task = { type = "review", run = "out" })");
    const Result result = run_fovea(scratch, {"run", "review.toml", "--out", "review"});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(read_json(scratch / "review/summary.json")["cases"] == 4);
}

TEST_CASE("a stage or a probability that cannot be obeyed is refused") {
    const Scratch scratch;
    const auto error = [&](const std::string& override) {
        const Result result = run_config(scratch, greys + R"(perturbation.type = "haze")", {override});
        CHECK(result.status == 2);
        return result.err;
    };
    CHECK(error(R"(model.filter={type = "equalise", stage = "camera"})") == contains("follows the fit"));
    CHECK(error(R"(model.filter={type = "equalise", probability = 0.5})") == contains("[[augmentation]]"));
    CHECK(error("perturbation.probability=0.5") == contains("[[augmentation]]"));
}
