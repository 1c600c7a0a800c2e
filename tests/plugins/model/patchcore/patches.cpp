#include "plugins/model/patchcore/patches.hpp"
#include "torch/learning/spreading.hpp"

#include "torch/networks/network_model.hpp"

#include <fovea/random.hpp>

#undef CHECK // LibTorch has its own
#include <doctest/doctest.h>

using namespace fovea;

namespace {

at::Tensor scattered(std::int64_t count, std::uint64_t seed) {
    Random random(seed);
    std::vector<float> values(count * 8);
    for (float& value : values) value = static_cast<float>(50 + random.normal());
    return networks::borrow(values.data(), {count, 8}).clone();
}

} // namespace

TEST_CASE("the bank finds the distances that subtraction does") {
    const at::Tensor patches = scattered(1300, 1);
    const at::Tensor rows = scattered(40, 2);
    const at::Tensor expected = rows.unsqueeze(1).sub(patches).square().sum(2).amin(1);
    CHECK(patchcore::Bank(patches).squared_distances(rows).allclose(expected, 1e-4));
}

TEST_CASE("the coreset is the one that choosing the farthest patch, one at a time, gives") {
    const at::Tensor patches = scattered(3000, 3);
    const at::Tensor chosen = patchcore::coreset(patches, 300, 0);
    REQUIRE(chosen.size(0) == 300);
    const at::Tensor gaps = patches.new_full({3000}, 1e9);
    for (std::int64_t i = 0; i < 300; ++i) {
        const at::Tensor farthest = patches[gaps.argmax().item<std::int64_t>()];
        REQUIRE(chosen[i].equal(farthest));
        gaps.clamp_max_(patches.sub(farthest).square().sum(1));
    }
}

TEST_CASE("the coreset of many copies of a few patches holds each") {
    const at::Tensor few = scattered(5, 4);
    CHECK(patchcore::Bank(patchcore::coreset(few.repeat({300, 1}), 20, 0)).squared_distances(few).max().item<float>() <
          1e-4);
}

TEST_CASE("without smoothing each pixel takes its own cell, and with it the normal distribution's shares") {
    std::array own{1.0F, 0.0F, 1.0F, 0.0F, 0.0F, 1.0F, 0.0F, 1.0F};
    CHECK(learning::spreading(4, 2, 0).allclose(networks::borrow(own.data(), {4, 2})));
    CHECK(learning::spreading(9, 9, 0.5)[4][4].item<double>() == doctest::Approx(0.682689)); // within one sigma
}
