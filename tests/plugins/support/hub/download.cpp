#include "tests/harness/harness.hpp"
#include "weights/hub/client.hpp"
#include "weights/model_config.hpp"
#include "weights/source.hpp"
#include "weights/state_dict.hpp"

#include <cstdlib>

using namespace fovea;

TEST_CASE("timm's ResNet-18 comes from the hub with its preprocessing") {
    bool reached = true;
    try {
        const harness::Scratch cache;
        ::setenv("HF_HUB_CACHE", cache.folder().c_str(), 1);
        ::unsetenv("HF_HUB_OFFLINE");
        const weights::Source source = weights::locate(harness::host(), "hf://timm/resnet18.a1_in1k", {".safetensors"});
        const weights::StateDict tensors(source.file);
        // The hash is the file's ETag on the hub.
        CHECK(tensors.hash() == "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612");
        CHECK(tensors.shape("fc.weight") == weights::Shape{1000, 512});
        const ModelInfo info = weights::ModelConfig(source.folder).finish({.outputs = 1000});
        CHECK(info.crop == 0.95);
        CHECK(info.interpolation == "bicubic");
    } catch (const hub::Outage& outage) {
        MESSAGE(std::string(outage.what()));
        reached = false;
    }
    constexpr int skipped = 77;
    if (!reached) std::exit(skipped);
}
