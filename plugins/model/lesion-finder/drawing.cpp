#include "drawing.hpp"

#include <fovea/params.hpp>
#include <fovea/random.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace fovea::lesion_finder {
namespace {

constexpr int lesions_of_a_kind = 25;
/// As shares of the image's side: from a microaneurysm to a blot.
constexpr Range radii{0.002, 0.012};
/// For each kind, the share by which it changes red, green and blue.
constexpr std::array<std::array<Range, 3>, kinds> tints{
    {{{{-0.3, -0.08}, {-0.55, -0.3}, {-0.4, -0.15}}}, {{{0.15, 0.4}, {0.4, 0.9}, {0, 0.7}}}}};

struct Spot {
    double y;
    double x;
    double radius;
    double edge; ///< the width over which it fades
    double opacity;
};

void draw(const Spot& spot, std::span<float> plane, Extent extent) {
    const double reach = spot.radius + spot.edge / 2;
    for (int y = std::max(0, static_cast<int>(spot.y - reach)); y < std::min<double>(extent.height, spot.y + reach);
         ++y)
        for (int x = std::max(0, static_cast<int>(spot.x - reach)); x < std::min<double>(extent.width, spot.x + reach);
             ++x) {
            const double within = spot.radius - std::hypot(y + 0.5 - spot.y, x + 0.5 - spot.x);
            float& opacity = plane[y * extent.width + x];
            opacity =
                std::max(opacity, static_cast<float>(spot.opacity * std::clamp(within / spot.edge + 0.5, 0.0, 1.0)));
        }
}

/// A few spots along a random walk: short steps make a ragged blot, and long ones a cluster.
void draw_lesion(std::span<float> plane, Extent extent, bool cluster, Random& random) {
    double y = extent.height * random.uniform(0.05, 0.95);
    double x = extent.width * random.uniform(0.05, 0.95);
    const double usual =
        std::min(extent.height, extent.width) * radii.low * std::pow(radii.high / radii.low, random.uniform());
    const double opacity = random.uniform(0.35, 1);
    const double softness = random.uniform(0.6, 2);
    const double step = usual * (cluster ? 2.5 : 0.8);
    for (std::size_t left = 1 + random.below(6); left > 0; --left) {
        const double radius = usual * random.uniform(0.6, 1.2);
        draw({y, x, radius, std::max(1.0, softness * radius), opacity}, plane, extent);
        y += step * random.normal();
        x += step * random.normal();
    }
}

} // namespace

std::vector<float> draw_lesions(Image image, std::uint64_t seed) {
    Random random(seed);
    const std::size_t area = image.extent().area();
    std::vector<float> opacities(kinds * area);
    for (int kind = 0; kind < kinds; ++kind) {
        const std::span<float> plane = std::span(opacities).subspan(kind * area, area);
        for (int i = 0; i < lesions_of_a_kind; ++i) draw_lesion(plane, image.extent(), kind == 1 && i % 2 == 0, random);
        for (int channel = 0; channel < Image::channels; ++channel) {
            const Range range = tints.at(kind).at(channel);
            const auto tint = static_cast<float>(random.uniform(range.low, range.high));
            std::ranges::transform(
                image.plane(channel), plane, image.plane(channel).begin(),
                [&](float value, float opacity) { return std::min(1.0F, value * (1 + tint * opacity)); });
        }
    }
    return opacities;
}

} // namespace fovea::lesion_finder
