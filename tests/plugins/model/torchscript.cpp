// The modules in scripts/ are those of expected.py. Each gives the mean of R less that of B, and twice that of G.
#include "made_weights.hpp"

#include <cmath>

using harness::contains;

namespace {

constexpr int count = 11;
constexpr fovea::Extent size{4, 6};

fovea::Model open(const std::string& name, const std::string& more = {}) {
    return made::open(harness::source_path("tests/plugins/model/scripts/" + name + ".pt"), ", size = [4, 6]" + more);
}

doctest::String refusal(const std::string& name, const std::string& more = {}) {
    return harness::refusal([&] { open(name, more); });
}

/// Image i is of the colour (i / 10, 0.5, 0.6), which normalises to (i / 2 - 2.5, 0.4, 1).
std::vector<float> outputs_of(const fovea::Model& model) {
    std::vector<float> pixels;
    for (int i = 0; i < count; ++i)
        for (const float value : {0.1F * i, 0.5F, 0.6F}) pixels.insert(pixels.end(), size.area(), value);
    return made::logits(model, {pixels.data(), count, size.height, size.width});
}

void check_logits(const fovea::Model& model, double sign = 1, double tolerance = 1e-5) {
    const std::vector<float> logits = outputs_of(model);
    REQUIRE(logits.size() == 2 * count);
    for (int i = 0; i < count; ++i) {
        CHECK(logits[2 * i] == doctest::Approx(sign * (i / 2.0 - 3.5)).epsilon(tolerance));
        CHECK(logits[2 * i + 1] == doctest::Approx(sign * 0.8).epsilon(tolerance));
    }
}

} // namespace

TEST_CASE("a TorchScript file is recognised, and called in the way that it needs") {
    for (const std::string name : {"plain", "fixed", "nhwc", "viewed", "half", "dropout"}) {
        CAPTURE(name);
        const fovea::Model model = open(name);
        CHECK(model.type() == "torchscript");
        check_logits(model);
    }
}

TEST_CASE("a module with float16 built in runs in float16") {
    check_logits(open("cast"), 1, 2e-3);
}

TEST_CASE("of several outputs, the logits or the only rows are taken, or the one named") {
    check_logits(open("pair"));
    check_logits(open("named"));
    check_logits(open("named", R"(, output_name = "negated")"), -1);
    check_logits(open("listed", R"(, output_name = "1")"));
    CHECK(refusal("listed") == contains("several outputs\nset model.output_name to one of: \"0\", \"1\""));
    CHECK(refusal("named", R"(, output_name = "other")") == contains("no output \"other\""));
    CHECK(refusal("pair", R"(, output_name = "0")") == contains("not one row of numbers an image"));
}

TEST_CASE("a single logit needs no axis of its own") {
    const std::vector<float> logits = outputs_of(open("single"));
    REQUIRE(logits.size() == count);
    CHECK(logits.back() == doctest::Approx(0.8));
}

TEST_CASE("a module that ends in a softmax gives probabilities") {
    const fovea::Model model = open("softmax");
    CHECK(model.info().output == "probabilities");
    CHECK(outputs_of(model)[0] == doctest::Approx(1 / (1 + std::exp(0.8 + 3.5))));
}

TEST_CASE("a module has a gradient for its input, but no features") {
    for (const char* name : {"plain", "fixed", "nhwc"}) {
        const fovea::Model model = open(name);
        CHECK_FALSE(model.has_features());
        const std::vector<float> gradient =
            model.gradient(made::Images(model, 1).batch(), std::vector{1.0F, 3.0F}, "input").gradient;
        CHECK(gradient[0] == doctest::Approx(1 / 0.2 / 24));
        CHECK(gradient[24] == doctest::Approx(3 * 2 / 0.25 / 24));
        CHECK(gradient[48] == doctest::Approx(-1 / 0.3 / 24));
    }
}

TEST_CASE("a module whose outputs depend on the rest of the batch is refused") {
    CHECK(refusal("training") == contains("different outputs in different batches"));
}

TEST_CASE("a module that cannot be called is refused with PyTorch's reason, and no traceback") {
    CHECK(refusal("fixed", ", batch_size = 5") ==
          contains("4 by 6 pixels: shape '[4, 2]' is invalid for input of size 10\ncheck model.size"));
    CHECK(refusal("nhwc", R"(, layout = "nchw")") == contains("to have 3 channels"));
}

TEST_CASE("a file that is not TorchScript is refused") {
    const harness::Scratch scratch;
    const auto refusal_of = [](const harness::path& file) {
        return harness::refusal([&] { made::open(file, R"(, type = "torchscript", size = 8)"); });
    };
    CHECK(refusal_of(harness::source_path("configs/quickstart/model/model.safetensors")) ==
          contains("is not TorchScript"));
    const std::string whole = harness::read(harness::source_path("tests/plugins/model/scripts/plain.pt"));
    CHECK(refusal_of(scratch.write("cut.pt", whole.substr(0, whole.size() / 2))) == contains("cut.pt"));
}

TEST_CASE("a program of torch.export is refused with the ways to test it") {
    const harness::path file = harness::source_path("tests/plugins/support/weights/saved/exported.pt2");
    CHECK(harness::refusal([&] { made::open(file, ", size = 8"); }) == contains("fovea.Model(program.module()"));
}

TEST_CASE("a scripted module learns as it does in PyTorch") {
    made::check_lesson(open("learner"),
                       {{0.49874, 0.49040}, 0.047352, {-1.57408, -1.44019, -2.37382, -2.42042, -2.06564, -1.45814}});
}
