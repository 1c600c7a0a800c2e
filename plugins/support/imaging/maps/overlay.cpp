#include "imaging/maps/overlay.hpp"

#include "imaging/rim.hpp"
#include "numerics/metrics/bootstrap.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::maps {
namespace {

/// A few pixels may pass the top, or a map of single pixels would show nothing but its highest.
Range own_scale(const std::vector<double>& values) {
    const double low = std::max(metrics::quantile(values, 0.5), 0.0);
    const double high = metrics::quantile(values, 0.999);
    return {low, high > low ? high : std::ranges::max(values)};
}

/// Leaves out a flare, or a surround that is not dark. A caption or a camera's tab is too small to count.
void keep_within_rim(std::vector<bool>& lit, ConstImage image) {
    const auto outline = imaging::rim(imaging::pixels_of(image));
    if (!outline) return;
    std::vector<bool> within = lit;
    std::ptrdiff_t beyond = 0;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x) {
            const double radius = outline->radius_at(y + 0.5, x + 0.5);
            if (radius > 1.04 && lit[y * image.width + x]) ++beyond;
            if (radius > 1) within[y * image.width + x] = false;
        }
    if (50 * beyond > std::ssize(lit)) lit = within;
}

} // namespace

std::vector<bool> lit_pixels(ConstImage image) {
    std::vector<float> brightness(image.extent().area());
    for (std::size_t i = 0; i < brightness.size(); ++i)
        brightness[i] = std::max({image.plane(0)[i], image.plane(1)[i], image.plane(2)[i]});
    double total = 0;
    for (int y = 0; y < image.height; ++y) total += brightness[y * image.width + image.width / 2];
    // The level at which the fit "fundus" finds the disc.
    const double dark = std::max(0.15 * total / image.height, 0.03);
    std::vector<bool> lit(brightness.size());
    for (std::size_t i = 0; i < lit.size(); ++i) lit[i] = brightness[i] > dark;
    if (std::ranges::find(lit, true) == lit.end()) lit.flip();
    keep_within_rim(lit, image);
    return lit;
}

std::vector<double> within_disc(std::span<const float> map, ConstImage image) {
    const std::vector<bool> lit = lit_pixels(image);
    std::vector<double> values;
    for (std::size_t i = 0; i < lit.size(); ++i)
        if (lit[i]) values.push_back(map[i]);
    return values;
}

Picture overlay(ConstImage image, std::span<const float> map, const std::optional<Range>& scale) {
    const auto [low, high] = scale ? *scale : own_scale(within_disc(map, image));
    const std::vector<bool> lit = lit_pixels(image);
    Picture picture(image);
    for (std::size_t i = 0; i < lit.size(); ++i) {
        if (!lit[i] || map[i] <= low) continue;
        // The root shows a faint finding on a scale that also has room for a gross one.
        const double level = std::sqrt(std::min((map[i] - low) / (high - low), 1.0));
        const double opacity = std::min(2 * level, 0.7);
        const std::array colour{std::max(2 * level - 1, 0.0) * 0.85, std::min(0.35 + 1.3 * level, 1.0), 1.0};
        for (int c = 0; c < 3; ++c)
            picture.view().plane(c)[i] = static_cast<float>(std::lerp(image.plane(c)[i], colour.at(c), opacity));
    }
    return picture;
}

} // namespace fovea::maps
