#include "imaging/encode.hpp"
#include "tests/harness/program.hpp"
#include "tests/plugins/support/imaging/samples.hpp"

#include <fmt/format.h>

using namespace harness;
using Keys = std::vector<std::string>;

namespace {

/// The quick start's model on a few synthetic eyes, whose logits are held to a thousandth.
std::string network() {
    return fmt::format(R"(task = {{ type = "predict", expect_tolerance = 0.001 }}
data = {{ type = "phantom", count = 3, size = 150 }}
model = {{ size = 64, weights = "{}" }})",
                       source_path("configs/quickstart/model").string());
}

/// What `task.expect` says when the other pipeline is Fovea itself with other keys.
doctest::String cause(const Keys& theirs, Keys ours = {}, const Scratch& scratch = {}) {
    Keys own_run = theirs;
    own_run.emplace_back("task={type = 'predict'}");
    REQUIRE(run_config(scratch, network(), own_run).status == 0);
    std::filesystem::rename(scratch / "out/images.csv", scratch / "theirs.csv");
    ours.insert(ours.end(), {"task.expect=theirs.csv", "--fresh"});
    REQUIRE(run_config(scratch, network(), ours).status == 0);
    return read_json(scratch / "out/summary.json")["expect"]["suggestion"].value_or("").c_str();
}

/// Its logits are (-1, 0) for the first image, and (1, 1) for the second.
const std::string two_logits = R"(task = { type = "predict", expect = "p.csv" }
model = { type = "linear", classes = ["amd", "dr"], slopes = [4, 2], biases = [-2, -0.5] }
data = { type = "greys", levels = [0.25, 0.75] })";

fovea::Value outcome(const std::string& table, const Keys& keys = {}) {
    const Scratch scratch;
    scratch.write("p.csv", table);
    REQUIRE(run_config(scratch, two_logits, keys).status == 0);
    return read_json(scratch / "out/summary.json")["expect"];
}

} // namespace

TEST_CASE("task.expect finds another library's resizing") {
    CHECK(cause({"model.resizer=opencv"}) == R"(another resize: try model.resizer = "opencv")");
    CHECK(cause({"model.interpolation=nearest"}) == R"(another resize: try model.interpolation = "nearest")");
    // 64 of 67 pixels leave a margin of 1.5, which Transformers floors, and torchvision rounds to 2.
    CHECK(cause({"model.crop=0.95", "model.resizer=transformers-4"}, {"model.crop=0.95"}) ==
          contains(R"(another resize: try model.resizer = "transformers)"));
}

TEST_CASE("task.expect finds two causes at once") {
    CHECK(cause({"model.mean=0.5", "model.std=0.5", "model.resizer=opencv"}) ==
          "another normalisation: try model.mean = [0.5, 0.5, 0.5] and model.std = [0.5, 0.5, 0.5]; and another "
          "resize: try model.resizer = \"opencv\"");
}

TEST_CASE("task.expect finds that the model takes pixels in 0..255") {
    CHECK(cause({"model.mean=0", "model.std=0.003921568627"}) == contains("model.std = [0.00392157, "));
}

TEST_CASE("task.expect finds that EXIF orientation was ignored") {
    const Scratch scratch;
    const std::string exif = std::string("Exif\0\0", 6) + samples::exif(6);
    std::string jpeg = fovea::imaging::encode_jpeg(samples::picture());
    scratch.write("eyes/turned.jpg", jpeg.insert(2, "\xff\xe1" + samples::integer(exif.size() + 2, 2, true) + exif));
    const std::string data = "data={path = 'eyes'}";
    CHECK(cause({data, "data.exif=false"}, {data}, scratch) ==
          "that pipeline ignores EXIF orientation: try data.exif = false");
}

TEST_CASE("task.expect finds sigmoids and percentages") {
    const std::string sigmoids = "image,p_amd,p_dr\n0.png,0.2689,0.5\n1.png,0.7311,0.7311\n";
    CHECK(outcome(sigmoids)["suggestion"].text().c_str() == contains("one sigmoid for each output"));
    CHECK(outcome(sigmoids, {"model.problem=multi-label"})["matches"] == true);
    CHECK(outcome("image,p_amd,p_dr\n0.png,26.89,73.11\n1.png,50,50\n")["suggestion"].text().c_str() ==
          contains("percentages"));
}

TEST_CASE("logits that each have a sigmoid are compared as they are, not centred") {
    const Keys ordinal{"model.problem=ordinal", "model.classes=[a,b,c]"};
    CHECK(outcome("image,logit_0,logit_1\n0.png,-1,0\n1.png,1,1\n", ordinal)["matches"] == true);
    CHECK(outcome("image,logit_from_b,logit_from_c\n0.png,0,1\n1.png,2,2\n", ordinal)["mismatched"] == 2);
}

TEST_CASE("evaluate ranks by logits where probabilities have rounded to 1") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, R"(task.type = "evaluate"
model = { type = "linear", classes = ["a", "b"], slopes = [0, 1000], biases = [0, 0] }
data = { type = "greys", levels = [0.8, 0.85, 0.9, 0.95], labels = ["a", "a", "b", "b"] })")
                .status == 0);
    CHECK(read_json(scratch / "out/summary.json")["auc"] == 1);
}
