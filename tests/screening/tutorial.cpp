#include "tests/harness/program.hpp"

using namespace harness;
using fovea::Value;

TEST_CASE("the tutorial's configs run as they are, from training to the worklist") {
    const Scratch scratch;
    std::filesystem::copy(source_path("configs"), scratch / "configs", std::filesystem::copy_options::recursive);
    const auto run = [&](const std::string& step, std::vector<std::string> keys = {}) {
        keys.insert(keys.begin(), {"run", "configs/screening/" + step + ".toml"});
        Result result = run_fovea(scratch, keys);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return result;
    };
    const auto summary = [&](const std::string& step) {
        run(step);
        return read_json(scratch / "runs" / step / "summary.json");
    };
    CHECK(run_fovea(scratch, {"check", "configs/screening/ganomaly.toml"}).status == 0);
    CHECK(summary("detector")["trained_on"] == 60);
    CHECK(run("calibration").err != contains("was trained on"));
    CHECK(run("calibration", {"data.split.part=train", "--out", "seen"}).err ==
          contains("was trained on 60 of these images"));
    CHECK(summary("evaluation")["auc"].number() > 0.95);
    CHECK(summary("maps")["results"].at(0)["pixel_auc"].number() > 0.9);

    // The margin is the score's distance from the calibrator's threshold.
    run("camera");
    const double threshold = read_json(scratch / "runs/calibration/calibrator.json")["threshold"].number();
    std::map<std::string, double> scores;
    for (const auto& row : read_csv(scratch / "runs/evaluation/images.csv").rows)
        scores[row.at("image")] = std::stod(row.at("score"));
    int broken = 0;
    for (const auto& row : read_csv(scratch / "runs/camera/images.csv").rows) {
        const double excess = scores.at(row.at("image")) - threshold;
        CHECK(std::stod(row.at("clean_margin")) ==
              doctest::Approx(row.at("label") == "dr" ? excess : -excess).epsilon(1e-3));
        broken += row.at("verdict") == "broken" ? 1 : 0;
    }
    CHECK(broken > 0);

    run("worklist");
    const Csv worklist = read_csv(scratch / "runs/worklist/worklist.csv");
    REQUIRE(worklist.rows.size() == 40);
    for (std::size_t rank = 0; rank < worklist.rows.size(); ++rank) {
        CHECK(worklist.rows[rank].at("image").starts_with("dr/") == (rank < 4));
        CHECK(read(scratch / "runs/worklist" / worklist.rows[rank].at("map")).starts_with("\x89PNG"));
    }

    scratch.write("new/empty.jpg", "");
    scratch.write("new/retina.jpg", read(source_path("configs/quickstart/images/normal/retina.jpg")));
    run("worklist", {R"(data={path = "new", on_error = "skip"})", "--fresh"});
    const Csv mixed = read_csv(scratch / "runs/worklist/worklist.csv");
    CHECK(mixed.rows.at(0).at("map") == "maps/model-map/retina.jpg.overlay.png");
    CHECK(mixed.rows.at(1).at("predicted") == "not assessed");
}
