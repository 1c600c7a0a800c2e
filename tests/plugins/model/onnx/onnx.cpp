// graphs/make.py wrote the graphs. Each gives (R + 2 G, 4 B - G) of the normalised image's mean colour.
#include "tests/harness/harness.hpp"

#include <fovea/model.hpp>

#include <cmath>

using namespace fovea;
using namespace harness;

namespace {

path graph(const std::string& name) {
    return source_path("tests/plugins/model/onnx/graphs") / (name + ".onnx");
}

Model load(const path& weights, const std::string& more = "{}") {
    const Value table = toml("{mean = [0.5, 0.25, 0.0], std = [0.5, 0.25, 2.0]}");
    return {host(), Value::table({{"weights", weights.string()}}).update(table).update(toml(more))};
}

doctest::String refusal_of(const std::string& name, const std::string& more = "{}") {
    return refusal([&] { load(graph(name), more); });
}

/// Image i has the mean colour (i / 4, 0.5, 0.25), so its logits are (i / 2 + 1, -0.5).
std::vector<float> outputs_for(const Model& model, int count) {
    const Extent size = model.info().size;
    std::vector<float> pixels(count * 3 * size.area());
    const Batch images{pixels.data(), count, size.height, size.width};
    for (int i = 0; i < count; ++i) {
        std::ranges::fill(images[i].plane(0), static_cast<float>(i) / 4);
        std::ranges::fill(images[i].plane(1), 0.5F);
        std::ranges::fill(images[i].plane(2).first(size.area() / 2), 0.5F);
    }
    std::vector<float> outputs(count * model.info().outputs);
    model.forward(images, outputs);
    return outputs;
}

void check_logits(const Model& model) {
    REQUIRE(model.info().outputs == 2);
    for (const int count : {5, 1}) {
        const std::vector<float> logits = outputs_for(model, count);
        for (int i = 0; i < count; ++i) {
            CHECK(logits[2 * i] == doctest::Approx(i / 2.0 + 1));
            CHECK(logits[2 * i + 1] == doctest::Approx(-0.5));
        }
    }
}

} // namespace

TEST_CASE("every form of a graph gives the same logits, for any number of images") {
    for (const std::string name : {"plain", "fixed-batch", "nhwc", "float16", "traced", "squeezed", "external"}) {
        CAPTURE(name);
        const Model model = load(graph(name));
        CHECK(model.type() == "onnx");
        CHECK(model.info().size == Extent{4, 6});
        CHECK(model.info().output.empty());
        check_logits(model);
    }
}

TEST_CASE("what the input's shape leaves open is asked for") {
    CHECK(refusal_of("free-size") == contains("give model.size"));
    check_logits(load(graph("free-size"), "{size = 10}"));
    CHECK(refusal_of("free-axes", "{size = 10}") == contains("set model.layout"));
    check_logits(load(graph("free-axes"), R"({size = 10, layout = "nhwc"})"));
    CHECK(refusal_of("free-axes", R"({size = 10, layout = "nchw"})") == contains("check model.size and model.layout"));
}

TEST_CASE("one of several outputs is chosen by name") {
    CHECK(refusal_of("several") == contains("set model.output_name to one of: map, y"));
    CHECK(refusal_of("several", R"({output_name = "z"})") == contains("no output \"z\""));
    CHECK(refusal_of("several", R"({output_name = "map"})") == contains("not one row of numbers an image"));
    check_logits(load(graph("several"), R"({output_name = "y"})"));
}

TEST_CASE("a final softmax is noticed, and a false declaration too") {
    const Model model = load(graph("softmax"));
    CHECK(model.info().output == "probabilities");
    CHECK(outputs_for(model, 1)[0] == doctest::Approx(1 / (1 + std::exp(-1.5))));
    CHECK(load(graph("softmax-8-bits")).info().output == "probabilities");
    CHECK(load(graph("log-softmax")).info().output.empty());
    CHECK(refusal_of("softmax", R"({output = "logits"})") == contains("ends in a softmax"));
    CHECK(refusal_of("percent") == contains("add up to 100"));
    CHECK(refusal_of("plain", R"({output = "probabilities"})") == contains("lie outside 0..1"));
}

TEST_CASE("a single logit is one output") {
    const Model model = load(graph("single"));
    CHECK(model.info().outputs == 1);
    CHECK(outputs_for(model, 2) == std::vector<float>{1, 1.5});
}

TEST_CASE("a graph that cannot take the images is refused") {
    CHECK(refusal_of("plain", "{size = 224}") == contains("takes images of 4 by 6 pixels"));
    CHECK(refusal_of("plain", R"({classes = ["a", "b", "c"]})") == contains("has 2 outputs"));
    CHECK(refusal_of("batch-mean") == contains("call model.eval()"));
    CHECK(refusal_of("grey") == contains("shape [-1, 1, 4, 6]"));
    CHECK(refusal_of("two-inputs") == contains("2 inputs: x, age"));
    const Scratch scratch;
    CHECK(refusal([&] { load(scratch.write("cut.onnx", read(graph("plain")).substr(0, 100))); }) ==
          contains("cut.onnx as ONNX"));
    CHECK(refusal([&] { load(scratch.write("lfs.onnx", "version https://git-lfs")); }) == contains("Git LFS pointer"));
}

TEST_CASE("a device that is not there is refused") {
    check_logits(load(graph("plain"), R"({device = "cpu"})"));
    CHECK(refusal_of("plain", R"({device = "cuda:99"})") == contains("cannot run on cuda:99"));
    for (const std::string name : {"gpu", "cuda:", "cuda:-1", "cuda:1x"})
        CHECK(refusal_of("plain", "{device = \"" + name + "\"}") == contains("auto, cpu, cuda or cuda:N"));
}

TEST_CASE("the hash covers tensors that are stored beside the graph") {
    const Scratch scratch;
    const path file = scratch.write("external.onnx", read(graph("external")));
    scratch.write("external.onnx.data", std::string(24, '\x40'));
    CHECK(load(file).info().hash != load(graph("external")).info().hash);
}

TEST_CASE("a graph beside native weights is chosen only if the config was exported with it") {
    const Scratch scratch;
    scratch.write("model.onnx", read(graph("plain")));
    scratch.write("model.safetensors", read(source_path("configs/quickstart/model/model.safetensors")));
    scratch.write("config.json", R"({"exported": "onnx", "classes": ["dr", "normal"]})");
    CHECK(load(scratch.folder()).info().classes == std::vector<std::string>{"dr", "normal"});
    scratch.write("config.json", R"({"size": 64})");
    CHECK(load(scratch.folder()).type() == "resnet");
}

TEST_CASE("external data may have any name, and may be a link into another folder") {
    const Scratch scratch;
    const path file = scratch.write("snapshot/model.onnx", read(graph("named-data")));
    const path blob = scratch.write("shared/blob", read(graph("named-data").parent_path() / "tensors.bin"));
    CHECK(refusal([&] { load(file); }) == contains("tensors.bin"));
    std::filesystem::create_symlink(blob, scratch / "snapshot/tensors.bin");
    check_logits(load(file));
    const std::string before = load(file).info().hash;
    scratch.write("shared/blob", std::string(24, '\x40'));
    CHECK(load(file).info().hash != before);
}

TEST_CASE("a graph that takes uint8 gets the pixels in 0..255") {
    // The mean colour of the second image is (64, 128, 64) once it is rounded.
    for (const char* keys : {"{}", "{mean = 0, std = 1}"}) {
        const Model model(host(), toml(keys).set("weights", graph("bytes").string()));
        CHECK(outputs_for(model, 2) == std::vector<float>{256, 128, 320, 128});
    }
    CHECK(refusal_of("bytes") == contains("takes uint8 pixels"));
}

TEST_CASE("a sigmoid is never taken as logits") {
    CHECK(refusal_of("single-sigmoid", R"({output = "logits"})") == contains(R"(model.output = "probabilities")"));
    for (const std::string name : {"sigmoid", "sigmoid-8-bits"}) {
        CHECK(refusal_of(name) == contains(R"(model.problem = "multi-label")"));
        CHECK(refusal_of(name, R"({output = "logits"})") == contains("ends in a sigmoid"));
        CHECK(load(graph(name), R"({problem = "ordinal"})").info().output == "probabilities");
    }
}

TEST_CASE("logits that only happen to lie within 0..1 are logits") {
    CHECK(load(graph("single"), R"({output = "logits", mean = 0, std = 5})").info().output == "logits");
    CHECK(load(graph("plain"), "{mean = [0.0, 0.0, -0.5], std = 10}").info().output.empty());
}

TEST_CASE("a large graph goes to OpenVINO, gives the same logits there, and can be estimated") {
    // ONNX's field 6 is a text of documentation, here of 2^22 letters.
    const std::string padding = "\x32\x80\x80\x80\x02" + std::string(1 << 22, 'a');
    for (const std::string name : {"plain", "nhwc", "fixed-batch", "traced"}) {
        CAPTURE(name);
        const Scratch scratch;
        const Model model = load(scratch.write("large.onnx", read(graph(name)) + padding));
        check_logits(model);
        CHECK(load(graph(name)).arithmetics().empty());
        REQUIRE(model.arithmetics().size() == 1);
        const Extent size = model.info().size;
        const std::vector grey(3 * size.area(), 0.5F);
        std::array<float, 2> estimate{};
        model.estimate("bfloat16", {grey.data(), 1, size.height, size.width}, estimate);
        CHECK(estimate[0] == doctest::Approx(2).epsilon(0.02));
        CHECK(estimate[1] == doctest::Approx(0).epsilon(0.02));
    }
}

TEST_CASE("a mask comes plane by plane, whatever the graph's layout") {
    for (const char* name : {"mask", "mask-nhwc"}) {
        const Model model = load(graph(name), "{output = 'mask'}");
        REQUIRE(model.info().outputs == 3 * 24);
        // These graphs give their normalised input. The second image has a red of 0.25, and blue in its upper half.
        const std::vector<float> masks = outputs_for(model, 2);
        CHECK(masks[72 + 23] == -0.5F);
        CHECK(masks[72 + 48] == 0.25F);
        CHECK(masks[72 + 71] == 0);
        CHECK(refusal_of(name) == contains("set model.output = \"mask\""));
    }
    CHECK(refusal_of("plain", "{output = 'mask'}") == contains("the model gives the shape [1, 2]"));
}
