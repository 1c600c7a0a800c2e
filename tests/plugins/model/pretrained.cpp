// The expected numbers are those of timm 1.0.27 and transformers 5.17, for the first image of expected.py's formula.
#include "made_weights.hpp"
#include "weights/hub/client.hpp"
#include "weights/source.hpp"

#include <cmath>
#include <cstdlib>

namespace {

/// A plugin would report an outage as an error like any other, so the files are fetched first. All are, before any
/// check, since skipping ends the program and would hide a failure.
bool download_all() try {
    for (const char* name : {"hf://timm/resnet18.a1_in1k", "hf://microsoft/resnet-50", "hf://facebook/dinov2-small"})
        fovea::weights::locate(harness::host(), name, {".safetensors"});
    return true;
} catch (const fovea::hub::Outage& outage) {
    MESSAGE(std::string(outage.what()));
    return false;
}

fovea::Model open(const std::string& weights) {
    constexpr int skipped = 77;
    static const bool downloaded = download_all();
    if (!downloaded) std::exit(skipped);
    return {harness::host(), fovea::Value::table({{"weights", weights}})};
}

void check_every(std::size_t step, const std::vector<float>& values, const std::vector<double>& expected) {
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(std::abs(values.at(i * step) - expected[i]) < 1e-3);
}

} // namespace

TEST_CASE("timm's ResNet-18 gives timm's logits") {
    const fovea::Model model = open("hf://timm/resnet18.a1_in1k");
    check_every(200, made::logits(model, made::Images(model, 1).batch()),
                {-8.5631, -10.0928, -8.8596, -4.8556, -10.7992});
}

TEST_CASE("Microsoft's ResNet-50 gives the logits of transformers") {
    const fovea::Model model = open("hf://microsoft/resnet-50");
    check_every(200, made::logits(model, made::Images(model, 1).batch()),
                {-9.6719, -10.7791, -7.4505, -6.4424, -9.2122});
}

TEST_CASE("DINOv2 gives the features of transformers") {
    const fovea::Model model = open("hf://facebook/dinov2-small");
    check_every(20000, model.features(made::Images(model, 1).batch(), {"norm"}).front(),
                {1.6591, 0.1277, 0.0998, -3.4765, 1.1897});
}
