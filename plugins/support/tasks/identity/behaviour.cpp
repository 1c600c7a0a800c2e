#include "tasks/identity/behaviour.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fovea::pipeline {
namespace {

/// An orange disc with ripples, on black, in a wide frame.
Picture trial_photograph() {
    Picture photograph(Extent{240, 320});
    const Image image = photograph;
    for (int channel = 0; channel < 3; ++channel)
        for (int y = 0; y < image.height; ++y)
            for (int x = 0; x < image.width; ++x)
                if (std::hypot(x - 160, y - 120) < 115)
                    image(channel, y, x) = static_cast<float>(190 - 70 * channel + (x * x / 40 + 3 * y) % 48) / 255;
    return photograph;
}

/// Whether they all fit into float16 or bfloat16, which keep ten bits of the fraction at most.
bool are_half_precision(std::span<const float> outputs) {
    return std::ranges::all_of(outputs, [](float output) { return std::bit_cast<std::uint32_t>(output) % 8192 == 0; });
}

} // namespace

std::vector<float> trial_outputs(Predictor& predictor) {
    std::vector<std::string> warnings;
    const Picture fitted = imaging::fit(trial_photograph(), predictor.fit(), warnings);
    const std::span<const float> outputs =
        predictor.forward(1, [&](std::size_t, Image out) { std::ranges::copy(fitted.view().values(), out.data); });
    if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); })) return {};
    return {outputs.begin(), outputs.end()};
}

bool same_outputs(std::span<const float> then, std::span<const float> now, float least_scale) {
    float scale = least_scale;
    for (const float output : then) scale = std::max(scale, std::abs(output));
    const float tolerance = scale * (are_half_precision(then) && are_half_precision(now) ? 3e-2F : 1e-3F);
    return std::ranges::equal(then, now, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

} // namespace fovea::pipeline
