#pragma once

#include "imaging/pixels.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace fovea::imaging {
namespace detail {

/// The start and length of the longest run of lines that cross the disc. A line must have a twentieth of the lit
/// pixels of the fullest, which leaves out a caption and costs a disc 0.06% of its diameter on each side.
inline std::pair<int, int> longest_lit_run(const std::vector<int>& counts) {
    const int least = std::ranges::max(counts) / 20;
    std::pair<int, int> longest{0, 0};
    int length = 0;
    for (int i = 0; i < std::ssize(counts); ++i) {
        length = counts[i] > least ? length + 1 : 0;
        if (length > longest.second) longest = {i + 1 - length, length};
    }
    return longest;
}

} // namespace detail

/// The box around the camera's field of view; nothing if the frame is dark, or lit to its corners.
template <class Sample> std::optional<Window> lit_disc(const Pixels<Sample>& pixels) {
    const auto [height, width] = pixels.extent;
    const auto brightness = [&](int y, int x) {
        const Sample* pixel = pixels.at(y, x);
        return std::max({pixel[0], pixel[pixels.channel], pixel[2 * pixels.channel]});
    };
    double total = 0;
    for (int y = 0; y < height; ++y) total += brightness(y, width / 2);
    // Relative to the disc, for underexposed photographs; but above the noise of a JPEG's black.
    const double dark = std::max(0.15 * total / height, 0.03 * pixels.white);

    std::vector<int> rows(height);
    std::vector<int> columns(width);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const int lit = brightness(y, x) > dark ? 1 : 0;
            rows[y] += lit;
            columns[x] += lit;
        }
    const auto [top, tall] = detail::longest_lit_run(rows);
    const auto [left, wide] = detail::longest_lit_run(columns);
    const bool surrounded = std::reduce(rows.begin(), rows.end(), 0.0) < 0.995 * pixels.extent.area();
    if (!surrounded || 4 * std::min(tall, wide) < std::min(height, width)) return std::nullopt;
    return Window{top, left, {tall, wide}};
}

} // namespace fovea::imaging
