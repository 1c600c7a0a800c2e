#include "imaging/optics/disc.hpp"

#include "imaging/lit_disc.hpp"
#include "imaging/optics/blur.hpp"
#include "imaging/rim.hpp"

namespace fovea::optics {
namespace {

std::vector<float> coordinates(int count, double centre, double radius) {
    std::vector<float> all(count);
    for (int i = 0; i < count; ++i) all[i] = static_cast<float>((i + 0.5 - centre) / radius);
    return all;
}

imaging::Ellipse circle_across(const imaging::Window& window) {
    const auto [height, width] = window.extent;
    const double radius = std::max(height, width) / 2.0;
    return {window.top + height / 2.0, window.left + width / 2.0, radius, radius};
}

/// The window matters where a camera cuts off the top and bottom of its disc.
FOVEA_VECTORISED void cover_window(Disc& disc, const imaging::Window& window) {
    const auto radius = static_cast<float>(disc.diameter / 2);
    const int end = window.left + window.extent.width;
    for (int y = window.top; y < window.top + window.extent.height; ++y) {
        float* row = &disc.cover[y * disc.u.size()];
        const float v = disc.v[y];
        for (int x = window.left; x < end; ++x) row[x] = clipped((1 - length(disc.u[x], v)) * radius);
    }
}

FOVEA_VECTORISED void multiply(std::span<const float> in, const float* cover, float* out) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = in[i] * cover[i];
}

FOVEA_VECTORISED void divide_within(std::span<const float> in, const float* cover, const float* weights, float* sums) {
    for (std::size_t i = 0; i < in.size(); ++i)
        sums[i] = clipped(in[i] + cover[i] * (sums[i] / std::max(weights[i], 1e-6F) - in[i]));
}

} // namespace

Disc::Disc(ConstImage image) {
    const imaging::Pixels<float> pixels = imaging::pixels_of(image);
    const std::optional<imaging::Ellipse> rim = imaging::rim(pixels);
    const std::optional<imaging::Window> lit = imaging::lit_disc(pixels, rim);
    const imaging::Window window = lit.value_or(imaging::Window{0, 0, image.extent()});
    const imaging::Ellipse outline = rim.value_or(circle_across(window));
    diameter = 2 * std::sqrt(outline.half_height * outline.half_width);
    u = coordinates(image.width, outline.x, outline.half_width);
    v = coordinates(image.height, outline.y, outline.half_height);
    cover.assign(image.extent().area(), lit ? 0 : 1);
    if (lit) cover_window(*this, window);
}

void blur_disc(ConstImage in, const Disc& disc, double sigma, Image out) {
    PlaneBlur blur(in.extent(), sigma * disc.diameter);
    if (blur.radius() == 0) {
        std::ranges::copy(in.values(), out.data);
        return;
    }
    std::vector<float> weights = disc.cover;
    blur(weights);
    for (int channel = 0; channel < ConstImage::channels; ++channel) {
        multiply(in.plane(channel), disc.cover.data(), out.row(channel, 0));
        blur(out.plane(channel));
        divide_within(in.plane(channel), disc.cover.data(), weights.data(), out.row(channel, 0));
    }
}

} // namespace fovea::optics
