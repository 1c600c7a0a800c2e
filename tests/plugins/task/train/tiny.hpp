#pragma once

#include "tests/harness/program.hpp"

/// A training that takes a fraction of a second.
inline const std::string tiny = R"(
task = { type = "train", epochs = 1, batch_size = 4 }
data = { type = "phantom", count = 24, size = 16 }
model = { type = "ganomaly", size = 16, width = 4, latent = 4 }
decision.healthy = "normal"
)";

/// Runs it into "out", and returns the bytes of the weights.
inline std::string weights_after(const harness::Scratch& scratch, const std::vector<std::string>& keys = {}) {
    const harness::Result result = harness::run_config(scratch, tiny, keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return harness::read(scratch / "out/model/model.safetensors");
}
