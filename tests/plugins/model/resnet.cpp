// The expected numbers are those of timm 1.0.27 and transformers 5.17, as expected.py prints them.
#include "made_weights.hpp"

#include <fmt/format.h>

#include <cmath>

using harness::contains;

namespace {

constexpr const char* size = ", size = [38, 50]";

struct Design {
    int widening = 0; ///< of a bottleneck's inner layers; 0 for basic blocks
    int groups = 1;
    bool hugging_face = false;
    int planes = 4; ///< of the first stage; the others have 2, 3 and 4 times as many
};

void add_unit(made::Shapes& shapes, const std::string& convolution, const std::string& norm,
              const std::vector<int>& shape) {
    shapes[convolution + ".weight"] = shape;
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"}) shapes[norm + part] = {shape[0]};
    shapes[norm + ".num_batches_tracked"] = {};
}

/// Four stages of 2, 1, 1 and 1 blocks.
made::Shapes resnet(const Design& design = {}) {
    made::Shapes shapes;
    const auto unit = [&](const std::string& convolution, const std::string& norm, const std::string& hugging_face,
                          const std::vector<int>& shape) {
        if (design.hugging_face)
            add_unit(shapes, hugging_face + ".convolution", hugging_face + ".normalization", shape);
        else add_unit(shapes, convolution, norm, shape);
    };
    unit("conv1", "bn1", "resnet.embedder.embedder", {64, 3, 7, 7});
    int in = 64;
    for (const auto& [stage, block] : {std::pair{0, 0}, {0, 1}, {1, 0}, {2, 0}, {3, 0}}) {
        const std::string name = fmt::format("layer{}.{}", stage + 1, block);
        const std::string other = fmt::format("resnet.encoder.stages.{}.layers.{}", stage, block);
        const int planes = design.planes * (stage + 1);
        const int inner = planes * design.widening;
        const int out = design.widening > 0 ? 4 * planes : planes;
        std::vector<std::vector<int>> branch{{out, in, 3, 3}, {out, out, 3, 3}};
        if (design.widening > 0) branch = {{inner, in, 1, 1}, {inner, inner / design.groups, 3, 3}, {out, inner, 1, 1}};
        for (std::size_t i = 0; i < branch.size(); ++i)
            unit(fmt::format("{}.conv{}", name, i + 1), fmt::format("{}.bn{}", name, i + 1),
                 fmt::format("{}.layer.{}", other, i), branch[i]);
        if (block == 0) unit(name + ".downsample.0", name + ".downsample.1", other + ".shortcut", {out, in, 1, 1});
        in = out;
    }
    made::add_affine(shapes, design.hugging_face ? "classifier.1" : "fc", {2, in});
    return shapes;
}

} // namespace

TEST_CASE("basic blocks give timm's logits, features and gradients") {
    const fovea::Model model = made::Folder(resnet()).open(size);
    CHECK(model.type() == "resnet");
    CHECK(model.info().about == "ResNet-12");
    made::check_logits(model, {4.21698, 2.90409, -0.84141, 2.76257, -0.42241, 2.45376});
    made::check_layer(model, "layer2", {104.28093, 0.160259, -0.432069});
}

TEST_CASE("layers large enough for Winograd's method give timm's logits, also where tiles overhang the edge") {
    made::check_logits(made::Folder(resnet({.planes = 16})).open(", size = [180, 204]"),
                       {-11.03631, 20.03332, -10.77074, 20.46059, -9.08924, 20.60459});
}

TEST_CASE("a ResNet's estimates are near its logits") {
    for (const Design& design : {Design{.planes = 16}, Design{.widening = 2, .groups = 2, .planes = 16}})
        made::check_estimates(made::Folder(resnet(design)).open(size));
}

TEST_CASE("wide bottlenecks give timm's logits") {
    made::check_logits(made::Folder(resnet({.widening = 2})).open(size),
                       {-633.18591, 41.93846, -608.25354, 36.32210, -620.23688, 42.54609});
}

TEST_CASE("layers with enough channels to skip their zeros give timm's logits") {
    made::check_logits(made::Folder(resnet({.widening = 2, .planes = 64})).open(", size = [76, 100]"),
                       {-396.15158, 97.55981, -396.44766, 93.17988, -399.72034, 101.96497});
}

TEST_CASE("grouped bottlenecks give timm's logits, features and gradients") {
    const fovea::Model model = made::Folder(resnet({.widening = 2, .groups = 4})).open(size);
    CHECK(model.info().about == "ResNeXt-17");
    made::check_logits(model, {-367.62119, 7.72685, -374.25613, -5.77227, -337.59024, 10.77817});
    made::check_layer(model, "layer4", {-3566.45078, 0.556401, 1286.824880});
}

TEST_CASE("a ResNet under Hugging Face's names gives its logits") {
    made::check_logits(made::Folder(resnet({.widening = 1, .hugging_face = true})).open(size),
                       {13.80839, -7.44550, 21.16079, -8.07605, 16.74169, -3.64721});
}

TEST_CASE("a ResNet's outputs do not depend on the batch") {
    made::check_rows_are_independent(made::Folder(resnet({.planes = 16})).open(", size = [50, 58]"));
    made::check_rows_are_independent(made::Folder(resnet({.planes = 64})).open(", size = [50, 58]"));
}

TEST_CASE("the middle stages are for features, and the last is for maps") {
    CHECK(fovea::Value(made::Folder(resnet()).open(size).layers()) == harness::toml(R"([
        {name = "layer1", shape = [4, 10, 13], for_features = false, for_maps = false},
        {name = "layer2", shape = [8, 5, 7], for_features = true, for_maps = false},
        {name = "layer3", shape = [12, 3, 4], for_features = true, for_maps = false},
        {name = "layer4", shape = [16, 2, 2], for_features = false, for_maps = true}])"));
}

TEST_CASE("a backbone gives features, but no answer") {
    made::Shapes shapes = resnet();
    const fovea::Model whole = made::Folder(shapes).open(size);
    shapes.erase("fc.weight");
    CHECK(made::Folder(shapes).refusal(size) == contains("missing: fc.weight\n"));
    shapes.erase("fc.bias");
    const fovea::Model backbone = made::Folder(shapes).open(size);
    const made::Images images(whole);
    CHECK(backbone.info().outputs == 0);
    CHECK(backbone.features(images.batch(), {"layer3"}) == whole.features(images.batch(), {"layer3"}));
    CHECK(harness::refusal([&] { made::logits(backbone, images.batch()); }) == contains("without a head"));
}

TEST_CASE("missing, unexpected and misshapen tensors are listed together, each once") {
    made::Shapes shapes = resnet();
    shapes.erase("layer2.0.bn1.running_var");
    shapes.erase("layer3.0.downsample.0.weight");
    shapes["extra.weight"] = {3};
    shapes["layer1.1.conv1.weight"] = {5, 4, 3, 3};
    shapes["fc.weight"] = {2, 17};
    CHECK(made::Folder(shapes).refusal(size) ==
          contains("model.safetensors does not hold the tensors of a ResNet-12\n"
                   "missing: layer2.0.bn1.running_var; layer3.0.downsample.0.weight\n"
                   "unexpected: extra.weight\n"
                   "wrong shape: layer1.1.conv1.weight is [5, 4, 3, 3], not [4, 4, 3, 3]; fc.weight is [2, 17], not "
                   "[2, 16]\n"));
}

TEST_CASE("weights that would turn to NaN are refused, since a ReLU could hide it") {
    const auto refusal = [](const char* name, float value) {
        return made::Folder(resnet(), "{}", {{name, value}}).refusal(size);
    };
    CHECK(refusal("layer2.0.conv1.weight", std::nanf("")) == contains("layer2.0.conv1.weight holds NaN"));
    CHECK(refusal("bn1.running_var", -1) == contains("bn1.running_var is negative"));
}

TEST_CASE("a variant of ResNet that is computed otherwise is refused by name") {
    made::Shapes shapes = resnet();
    CHECK(made::Folder(shapes, R"({"architecture": "resnetblur18"})").refusal(size) == contains("anti-aliased"));
    CHECK(made::Folder(shapes, R"({"downsample_in_bottleneck": true})").refusal(size) ==
          contains("downsample_in_bottleneck = true"));
    CHECK(made::Folder(shapes, R"({"model_args": {"act_layer": "silu"}})").refusal(size) ==
          contains("act_layer = \"silu\""));
    shapes["layer1.0.se.fc1.weight"] = {1, 4, 1, 1};
    CHECK(made::Folder(shapes).refusal(size) == contains("channel attention"));
}

TEST_CASE("a device that does not exist is refused") {
    const made::Folder folder(resnet());
    CHECK(folder.refusal(R"(, size = 32, device = "cpu")") == "");
    CHECK(folder.refusal(R"(, size = 32, device = "cuda:99")") == contains("\"cuda:99\", but LibTorch finds"));
    for (const char* name : {"gpu", "cuda:", "cuda:-1", "cuda:0x"})
        CHECK(folder.refusal(fmt::format(R"(, size = 32, device = "{}")", name)) == contains("is no device"));
}

TEST_CASE("a ResNet learns as timm's does, whole or with all but its last blocks frozen") {
    made::check_lesson(made::Folder(resnet()).open(size),
                       {{0.66389, 0.34690}, -0.011641, {0.84000, -0.03724, -2.30842, 0.11024, -1.29847, 0.90981}});
    made::check_lesson(
        made::Folder(resnet({.widening = 2, .groups = 4})).open(std::string(size) + ", trainable_blocks = 2"),
        {{0.49712, 0.37023}, 0.036315, {-24.53513, 1.38245, -26.38954, 0.50248, -22.35502, 1.48053}});
}
