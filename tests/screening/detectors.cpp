#include "tests/harness/program.hpp"

#include <algorithm>
#include <set>

using namespace harness;
using doctest::Approx;
using fovea::Value;
namespace fs = std::filesystem;

namespace {

const std::string eyes = R"(
data = { type = "phantom", count = 120, size = 48 }
decision.healthy = "normal"
)";
const std::string ganomaly =
    R"(model={type = "ganomaly", size = 32, width = 8, latent = 16, score = "reconstruction"})";
const std::string patchcore = R"(model={type = "patchcore", size = 64, patches = 500, backbone.weights = "backbone"})";

Value run(const Scratch& scratch, const std::string& task, std::vector<std::string> keys, const std::string& out) {
    keys.insert(keys.begin(), {"run", scratch.write("eyes.toml", eyes), "task.type=" + task, "--out", out, "--fresh"});
    const Result result = run_fovea(scratch, keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_json(scratch / out / "summary.json");
}

/// Trains into "trained", then moves the model to "moved" and takes its backbone away.
Value train(const Scratch& scratch, const std::vector<std::string>& keys) {
    fs::copy(source_path("configs/quickstart/model"), scratch / "backbone");
    Value summary = run(scratch, "train", keys, "trained");
    fs::remove_all(scratch / "moved");
    fs::rename(scratch / "trained/model", scratch / "moved");
    fs::remove_all(scratch / "backbone");
    return summary;
}

/// On other patients.
double pixel_auc(const Scratch& scratch) {
    const Value summary =
        run(scratch, "explain", {"model.weights=moved", "explainer={}", "data.seed=1", "data.count=12"}, "maps");
    return summary["results"].at(0)["pixel_auc"].number();
}

void check_scores_are_kept(const Scratch& scratch) {
    std::map<std::string, std::string> before_saving;
    for (const auto& row : read_csv(scratch / "trained/images.csv").rows)
        before_saving[row.at("image")] = row.at("score");
    for (const char* batch : {"task.batch_size=1", "task.batch_size=7"}) {
        run(scratch, "predict", {"model.weights=moved", R"(data.split={run = "trained", part = "validation"})", batch},
            "scores");
        const Csv csv = read_csv(scratch / "scores/images.csv");
        CHECK(csv.rows.size() == 18);
        for (const auto& row : csv.rows)
            CHECK(std::stod(row.at("score")) / std::stod(before_saving.at(row.at("image"))) == Approx(1).epsilon(1e-4));
    }
}

} // namespace

TEST_CASE("GANomaly learns healthy eyes, finds the lesions, and keeps its scores in any batch and after saving") {
    const Scratch scratch;
    std::vector<std::string> keys{ganomaly, "task.epochs=20", "task.batch_size=8", "task.learning_rate=3e-3",
                                  "task.schedule=cosine"};
    SUBCASE("plain") {}
    SUBCASE("variational") {
        keys.emplace_back("model.kl_weight=0.3");
    }
    const Value summary = train(scratch, keys);
    const auto error = [&](std::size_t epoch) { return summary["epochs"].at(epoch)["losses"]["image"].number(); };
    CHECK(error(19) < error(0) / 4);
    CHECK(summary["validation"]["auc"].number() > 0.8);
    CHECK(pixel_auc(scratch) > 0.85);
    check_scores_are_kept(scratch);
}

TEST_CASE("GANomaly takes sizes that are no power of two, and its latent score does not depend on the batch") {
    const Scratch scratch;
    train(scratch, {R"(model={type = "ganomaly", size = [56, 40], fit = "stretch", width = 4})", "task.epochs=2"});
    check_scores_are_kept(scratch);
    CHECK(run_config(scratch, eyes, {"task.type=predict", "model.weights=moved", "model.size=64"}).err ==
          contains("does not fit this size"));
}

TEST_CASE("PatchCore finds the lesions, and keeps its scores in any batch and after its folder has moved") {
    const Scratch scratch;
    CHECK(train(scratch, {patchcore})["validation"]["auc"].number() > 0.9);
    CHECK(pixel_auc(scratch) > 0.8);
    check_scores_are_kept(scratch);
}

TEST_CASE("the lesion finder finds lesions, and keeps its scores in any batch and after its folder has moved") {
    const Scratch scratch;
    const std::string model = R"(model={type = "lesion-finder", size = 224, backbone.weights = "backbone"})";
    CHECK(train(scratch, {model})["validation"]["auc"].number() > 0.9);
    CHECK(pixel_auc(scratch) > 0.8);
    check_scores_are_kept(scratch);
}

TEST_CASE("the lesion finder keeps the weight of its regions, and names the part that speaks most") {
    const Scratch scratch;
    train(scratch, {R"(model={type = "lesion-finder", size = 96, regions = 50, backbone.weights = "backbone"})"});
    check_scores_are_kept(scratch);
    const auto reasons = [&](std::vector<std::string> keys) {
        keys.insert(keys.end(), {"model.weights=moved", "decision.cuts=[0]", "data.seed=1", "data.count=12"});
        run(scratch, "predict", keys, "scores");
        std::set<std::string> all;
        for (const auto& row : read_csv(scratch / "scores/worklist.csv").rows) all.insert(row.at("finding"));
        return all;
    };
    using Parts = std::set<std::string>;
    CHECK(std::ranges::includes(Parts{"optic disc", "large cup", "macula"}, reasons({})));
    CHECK(std::ranges::includes(Parts{"dark lesions", "bright lesions"},
                                reasons({"model.regions=0", "model.whole_eye=0"})));
}

TEST_CASE("the lesion finder learns from diseased eyes if asked, which lowers no score") {
    const Scratch scratch;
    const std::string model =
        R"(model={type = "lesion-finder", size = 96, known_disease = 1, backbone.weights = "backbone"})";
    train(scratch, {model, "task.checkpoint_seconds=0"});
    check_scores_are_kept(scratch);
    const auto scores = [&](const std::string& weight) {
        run(scratch, "predict", {"model.weights=moved", "model.known_disease=" + weight, "data.seed=1"}, "scores");
        return read_csv(scratch / "scores/images.csv").rows;
    };
    const auto without = scores("0");
    const auto with = scores("1");
    std::map<bool, double> gains;
    for (std::size_t i = 0; i < with.size(); ++i) {
        const double gain = std::stod(with[i].at("score")) - std::stod(without[i].at("score"));
        CHECK(gain >= 0);
        gains[with[i].at("label") == "normal"] += gain;
    }
    CHECK(gains[false] > 2 * gains[true]);
    const Value seen =
        run(scratch, "evaluate", {"model.weights=moved", R"(data.split={run = "trained", part = "train"})"}, "seen");
    CHECK(seen["trained_on"] == read_json(scratch / "trained/split.json")["parts"]["train"].size());

    std::filesystem::copy(source_path("configs/quickstart/model"), scratch / "backbone");
    CHECK(run_config(scratch, eyes, {"task.type=train", model, "data.diseased=0"}).err ==
          contains("the train part has none"));
}

TEST_CASE("a trained folder that was changed, or is too new, is refused") {
    const Scratch scratch;
    train(scratch, {patchcore, "data.count=8"});
    const std::string config = read(scratch / "moved/config.json");
    const auto refusal_with = [&](const std::string& from, const std::string& to) {
        scratch.write("moved/config.json", std::string(config).replace(config.find(from), from.size(), to));
        const Result result = run_config(scratch, eyes, {"task.type=predict", "model.weights=moved"});
        CHECK(result.status == 2);
        return result.err;
    };
    CHECK(refusal_with("\"format\": 1", "\"format\": 2") == contains("a newer Fovea wrote"));
    CHECK(refusal_with("\"backbone_hash\": \"", "\"backbone_hash\": \"0") ==
          contains("not the one that it was trained on"));
    CHECK(refusal_with("\"layers\"", "\"other\"") == contains("has no valid \"layers\""));
    CHECK(refusal_with("\"patchcore\"", "\"other\"") == contains("no model plugin recognises"));
}
