#include "tests/harness/program.hpp"

#include <cmath>

using namespace harness;
using doctest::Approx;

namespace {

const std::string greys = R"(
task.type = "predict"
model = { type = "linear", classes = ["normal", "dr"] }
data = { type = "greys", levels = [0.25, 0.75, 0.6], labels = ["normal", "cataract", "=1+1"], groups = ["p", "p", "q"] }
)";

/// The quick start's model on a few synthetic eyes.
std::string network() {
    return "task.type = \"predict\"\ndata = { type = \"phantom\", count = 4, size = 96 }\n"
           "model = { size = 64, weights = \"" +
           source_path("configs/quickstart/model").string() + "\" }";
}

/// What `task.expect` says when the other pipeline is Fovea itself with some keys changed.
Result expecting(const std::vector<std::string>& their_keys) {
    const Scratch scratch;
    REQUIRE(run_config(scratch, network(), their_keys).status == 0);
    std::filesystem::rename(scratch / "out/images.csv", scratch / "theirs.csv");
    return run_config(scratch, network(), {"task.expect=theirs.csv", "--fresh"});
}

} // namespace

TEST_CASE("predict gives logits and probabilities, and tabulates labels that the model does not know") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, greys).status == 0);
    const Csv csv = read_csv(scratch / "out/images.csv");
    CHECK(csv.header == std::vector<std::string>{"image", "label", "predicted", "logit_normal", "logit_dr", "p_normal",
                                                 "p_dr", "group"});
    CHECK(csv.rows[1].at("predicted") == "dr");
    CHECK(csv.rows[1].at("logit_dr") == "7.5");
    CHECK(std::stod(csv.rows[1].at("p_dr")) == Approx(1 / (1 + std::exp(-2.5))));
    CHECK(csv.rows[2].at("label") == "'=1+1");
    CHECK(read_json(scratch / "out/summary.json")["answers"]["cataract"] == toml("{normal = 0, dr = 1}"));
}

TEST_CASE("a model that gives a score has a score column, and an answer once it is cut") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, greys,
                       {R"(model={type = "linear", slopes = 4, biases = 0, output = "score"})",
                        "decision.cuts=[0.5, 1.5, 2.5]"})
                .status == 0);
    const Csv csv = read_csv(scratch / "out/images.csv");
    CHECK(csv.rows[1].at("score") == "3");
    CHECK(csv.rows[2].at("predicted") == "2");
}

TEST_CASE("a filter is applied before the model, and must have nothing to search") {
    const Scratch scratch;
    REQUIRE(
        run_config(scratch, greys, {R"(model.filter={type = "illumination", brightness = 2, contrast = 1})"}).status ==
        0);
    CHECK(read_csv(scratch / "out/images.csv").rows[0].at("logit_dr") == "5");
    CHECK(run_config(scratch, greys, {"model.filter.type=illumination"}).err ==
          contains("cannot be a [[model.filter]]"));
}

TEST_CASE("an unreadable image stops the run, or is counted and listed") {
    const Scratch scratch;
    const Result stopped = run_config(scratch, greys, {"data.levels.1=-1"});
    CHECK(stopped.status == 2);
    CHECK(stopped.err == contains("1.png is darker than black"));

    const Result skipped = run_config(scratch, greys, {"data.levels.1=-1", "data.on_error=skip"});
    CHECK(skipped.status == 0);
    CHECK(skipped.out == contains("Skipped 1 image"));
    CHECK(read_csv(scratch / "out/images.csv").rows.size() == 2);
    CHECK(read_csv(scratch / "out/skipped.csv").rows.at(0).at("reason") == "1.png is darker than black");

    const Result none = run_config(scratch, greys, {"data.levels=[-1, -1]", "data.on_error=skip", "--fresh"});
    CHECK(none.status == 2);
    CHECK(none.err == contains("no image could be used"));
}

TEST_CASE("a misspelt healthy label of a detector is refused") {
    const Result result =
        run_config({}, greys,
                   {"task.type=evaluate", R"(model={type = "linear", slopes = 4, biases = 0, output = "score"})",
                    "decision={cuts = 2, healthy = 'nromal'}"});
    CHECK(result.status == 2);
    CHECK(result.err == contains("decision.healthy"));
}

TEST_CASE("names that are not UTF-8 stay distinct, and a run's own pictures are not data") {
    const Scratch scratch;
    scratch.write("caf\xe9.ppm", "P6 1 1 255\naaa");
    scratch.write("caf\xe8.ppm", "P6 1 1 255\nbbb");
    const std::string config = "task.type = 'perturb'\ndata.path = '.'\nperturbation.type = 'illumination'";
    for (int attempt = 0; attempt < 2; ++attempt) REQUIRE(run_config(scratch, config).status == 0);
    const Csv csv = read_csv(scratch / "out/images.csv");
    REQUIRE(csv.rows.size() == 2);
    CHECK(csv.rows[1].at("image") == "caf%E9.ppm");
    CHECK(run_config(scratch, config, {"data.path=caf\xe9.ppm"}).err == contains("is not in UTF-8"));
    CHECK(run_config(scratch, config, {"data.path=out/images", "--fresh"}).err == contains("which this run reads"));
    CHECK(std::filesystem::exists(scratch / "out/images/caf%E9.png"));
}

TEST_CASE("duplicates are evaluated, with a warning") {
    const Result result = run_config({}, greys, {"data.levels.2=0.25"});
    CHECK(result.status == 0);
    CHECK(result.err == contains("2.png is a duplicate of 0.png"));
}

TEST_CASE("task.expect reads probabilities, answers and loose names") {
    const Scratch scratch;
    scratch.write("p.csv", "image;p_dr;p_normal\nC:\\eyes\\0.png;0,0759;0,9241\n1;0,9241;0,0759\nother.png;0;1\n");
    CHECK(run_config(scratch, greys, {"task.expect=p.csv"}).out ==
          contains("The probabilities match p.csv on 2 images (1 image and 1 row have no partner)"));
    scratch.write("p.csv", "image,predicted\n0.png,normal\n1.png,normal\n2.png,dr\n");
    CHECK(run_config(scratch, greys, {"task.expect=p.csv"}).err ==
          contains("The answers differ from p.csv on 1 of 3 images"));
    CHECK(read_json(scratch / "out/summary.json")["expect"]["mismatched"] == 1);
    scratch.write("p.csv", "image,predicted\nother.png,dr\n");
    CHECK(run_config(scratch, greys, {"task.expect=p.csv"}).status == 2);
}

TEST_CASE("task.expect names the cause of a mismatch") {
    CHECK(expecting({}).out == contains("The logits match"));
    CHECK(expecting({R"(model.classes=["dr", "normal", "glaucoma", "amd"])"}).err ==
          contains(R"(try model.classes = ["dr", "normal", "glaucoma", "amd"])"));
    CHECK(expecting({"model.mean=[0.5, 0.5, 0.5]", "model.std=[0.5, 0.5, 0.5]"}).err ==
          contains("try model.mean = [0.5, 0.5, 0.5]"));
    CHECK(expecting({"model.crop=0.875"}).err == contains("model.crop = 0.875"));
}
