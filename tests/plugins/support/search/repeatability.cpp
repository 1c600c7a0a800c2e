// Alone and without its vices, the fixture `erratic` gives an image of level v the logit 10 v - 5.
#include "tests/harness/program.hpp"

using namespace harness;
using Keys = std::vector<std::string>;

namespace {

const std::string predictions = R"(
task.type = "predict"
model.type = "erratic"
data = { type = "greys", levels = [0.7, 0.7, 0.9, 0.6, 0.8] }
)";

const std::string searches = R"(
task = { type = "robustness", pictures = 0 }
model.type = "erratic"
data = { type = "greys", levels = [0.9] }
perturbation = { type = "lift", strength = 0.05 }
)";

doctest::String refusal_of(const std::string& config, const Keys& keys) {
    const Scratch scratch;
    const Result result = run_config(scratch, config, keys);
    CHECK(result.status == 2);
    CHECK(doctest::String(read(scratch / "out/records.jsonl").c_str()) != contains("\"robust\""));
    return result.err;
}

} // namespace

TEST_CASE("a model whose outputs depend on the batch gives each photograph's own") {
    for (const char* vice : {"model.batch_mean=10", "model.batch_mean=0.01", "model.per_image=1"}) {
        // The first two photographs are alike, so their batch shows nothing.
        for (const char* size : {"task.batch_size=2", "task.batch_size=16"}) {
            CAPTURE(std::string(vice) + ' ' + size);
            const Scratch scratch;
            const Result result = run_config(scratch, predictions, {vice, size});
            REQUIRE_MESSAGE(result.status == 0, result.err);
            CHECK(result.err == contains("one image at a time"));
            const Csv csv = read_csv(scratch / "out/images.csv");
            for (std::size_t row = 0; const double logit : {2, 2, 4, 1, 3})
                CHECK(std::stod(csv.rows.at(row++).at("logit_dr")) == doctest::Approx(logit).epsilon(1e-5));
        }
    }
}

TEST_CASE("so does a search, and a quality check") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, searches, {"model.batch_mean=10"}).status == 0);
    CHECK(std::stod(read_csv(scratch / "out/images.csv").rows.at(0).at("worst_margin")) == doctest::Approx(3.5));

    // Pulled to the batch's mean of 0.6, the darker photograph would pass too.
    REQUIRE(run_config(scratch, predictions,
                       {"quality={type = 'erratic', batch_mean = 10}", "quality_decision.gradable=['dr']",
                        "data.levels=[0.9, 0.3]", "--fresh"})
                .status == 0);
    CHECK(read_csv(scratch / "out/images.csv").rows.at(1).at("trust") == "ungradable");
}

TEST_CASE("a random model is refused, even if only one call in fifty goes astray") {
    for (const std::string& config : {predictions, searches}) {
        for (const char* vice : {"model.noise=0.1", "model.lapses=0.02"})
            CHECK(refusal_of(config, {vice}) == contains("switch off what is random"));
        CHECK(refusal_of(config, {"model.lapses=0.02", "task.batch_size=1"}) == contains("what is random"));
        CHECK(refusal_of(config, {"quality={type = 'erratic', lapses = 0.02}", "quality_decision.gradable=['dr']"}) ==
              contains("what is random"));
    }
}

TEST_CASE("rounding is neither chance nor a dependence on the batch") {
    for (const char* rounding : {"model.noise=0.001", "model.per_image=0.003"}) {
        const Scratch scratch;
        const Result result = run_config(scratch, searches, {rounding});
        REQUIRE_MESSAGE(result.status == 0, result.err);
        CHECK(result.err != contains("at a time"));
        CHECK(read_csv(scratch / "out/images.csv").rows.at(0).at("verdict") == "robust");
    }
}

TEST_CASE("a perturbation that now and then gives another image is refused") {
    CHECK(refusal_of(searches, {"perturbation={type = 'lamp', flickers_every = 100}"}) ==
          contains("perturbation \"lamp\" gives another image"));
}

TEST_CASE("with several diseases, faults are ranked by the eyes that they hide only once the diseases are merged") {
    // Below a level of 0.4 the answer is normal, and above 0.6 it is amd.
    const std::string config = R"(
        task = { type = "robustness", pictures = 0 }
        model = { type = "linear", classes = ["normal", "dr", "amd"], slopes = [-10, 0, 10], biases = [4, 0, -6] }
        decision.healthy = "normal"
        data = { type = "greys", levels = [0.5], labels = ["dr"] }
        perturbation = [{ type = "uneven-light", name = "bright", strength = 0, exposure = [0, 2] },
                        { type = "uneven-light", name = "either", strength = 0, exposure = [-2, 2] }])";
    const auto first_ranked = [&](const Keys& keys) {
        const Scratch scratch;
        REQUIRE(run_config(scratch, config, keys).status == 0);
        return fovea::Value(read_json(scratch / "out/summary.json")["ranking"].at(0));
    };
    CHECK(first_ranked({})["hidden"].is_null());
    const fovea::Value merged = first_ranked({"decision.groups={clear = ['normal'], refer = ['dr', 'amd']}"});
    CHECK(merged["perturbation"] == "either");
    CHECK(merged["hidden"] == 1);
}
