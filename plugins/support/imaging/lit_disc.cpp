#include "imaging/lit_disc.hpp"

#include "imaging/rim.hpp"

#include <algorithm>
#include <numeric>

namespace fovea::imaging {
namespace {

/// Neighbouring rows or columns.
struct Lines {
    int first = 0;
    int count = 0;
};

/// The longest run of lines that cross the disc. A line must have a twentieth of the lit pixels of the fullest, which
/// leaves out a caption and costs a disc 0.06% of its diameter on each side.
Lines longest_lit_run(const std::vector<int>& counts) {
    const int least = std::ranges::max(counts) / 20;
    Lines longest;
    int length = 0;
    for (int i = 0; i < std::ssize(counts); ++i) {
        length = counts[i] > least ? length + 1 : 0;
        if (length > longest.count) longest = {i + 1 - length, length};
    }
    return longest;
}

/// Cuts off what is lit well beyond the rim. The tab by which a camera marks the top reaches less far.
Lines within_rim(Lines lit, double centre, double radius) {
    const double slack = std::max(1.5, 0.04 * radius);
    int first = lit.first;
    int end = lit.first + lit.count;
    if (first < centre - radius - slack) first = static_cast<int>(std::lround(centre - radius));
    if (end > centre + radius + slack) end = static_cast<int>(std::lround(centre + radius));
    return {first, end - first};
}

} // namespace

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

    std::vector<int> lit_in_row(height);
    std::vector<int> lit_in_column(width);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const int lit = brightness(y, x) > dark ? 1 : 0;
            lit_in_row[y] += lit;
            lit_in_column[x] += lit;
        }
    Lines rows = longest_lit_run(lit_in_row);
    Lines columns = longest_lit_run(lit_in_column);
    if (const std::optional<Ellipse> outline = rim(pixels)) {
        rows = within_rim(rows, outline->y, outline->half_height);
        columns = within_rim(columns, outline->x, outline->half_width);
    } else if (std::reduce(lit_in_row.begin(), lit_in_row.end(), 0.0) >= 0.995 * pixels.extent.area()) {
        return std::nullopt;
    }
    if (4 * std::min(rows.count, columns.count) < std::min(height, width)) return std::nullopt;
    return Window{rows.first, columns.first, {rows.count, columns.count}};
}

template std::optional<Window> lit_disc(const Pixels<std::uint8_t>&);
template std::optional<Window> lit_disc(const Pixels<std::uint16_t>&);
template std::optional<Window> lit_disc(const Pixels<float>&);

} // namespace fovea::imaging
