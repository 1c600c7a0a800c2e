#include "imaging/lit_disc.hpp"

#include "numerics/vectorised.hpp"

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

/// Counts a row's lit pixels, and adds each to its column's count.
template <class Sample> int count_lit(const Pixels<Sample>& pixels, int y, float dark, std::span<int> columns) {
    int count = 0;
    for (int x = 0; x < pixels.extent.width; ++x) {
        const Sample* pixel = pixels.at(y, x);
        const int lit = std::max({pixel[0], pixel[pixels.channel], pixel[2 * pixels.channel]}) > dark ? 1 : 0;
        count += lit;
        columns[x] += lit;
    }
    return count;
}

/// The same for planes of floats, as each query with a camera fault has them.
FOVEA_VECTORISED int count_lit(const float* red, std::ptrdiff_t plane, float dark, std::span<int> columns) {
    int count = 0;
    FOVEA_INDEPENDENT
    for (std::ptrdiff_t x = 0; x < std::ssize(columns); ++x) {
        const int lit = static_cast<int>(red[x] > dark) | static_cast<int>(red[plane + x] > dark) |
                        static_cast<int>(red[2 * plane + x] > dark);
        count += lit;
        columns[x] += lit;
    }
    return count;
}

/// And for a row of bytes, as a camera's file has them.
FOVEA_VECTORISED int count_lit(const std::uint8_t* rgb, std::uint8_t dark, std::span<int> columns) {
    int count = 0;
    FOVEA_INDEPENDENT
    for (std::size_t x = 0; x < columns.size(); ++x) {
        const int lit = static_cast<int>(rgb[3 * x] > dark) | static_cast<int>(rgb[3 * x + 1] > dark) |
                        static_cast<int>(rgb[3 * x + 2] > dark);
        count += lit;
        columns[x] += lit;
    }
    return count;
}

} // namespace

template <class Sample>
std::optional<Window> lit_disc(const Pixels<Sample>& pixels, const std::optional<Ellipse>& outline) {
    const auto [height, width] = pixels.extent;
    const auto brightness = [&](int y, int x) {
        const Sample* pixel = pixels.at(y, x);
        return std::max({pixel[0], pixel[pixels.channel], pixel[2 * pixels.channel]});
    };
    double total = 0;
    for (int y = 0; y < height; ++y) total += brightness(y, width / 2);
    // Relative to the disc, for underexposed photographs; but above the noise of a JPEG's black.
    const auto dark = static_cast<float>(std::max(0.15 * total / height, 0.03 * pixels.white));

    std::vector<int> lit_in_row(height);
    std::vector<int> lit_in_column(width);
    for (int y = 0; y < height; ++y) {
        if constexpr (std::is_same_v<Sample, float>)
            if (pixels.across == 1) {
                lit_in_row[y] = count_lit(pixels.at(y, 0), pixels.channel, dark, lit_in_column);
                continue;
            }
        if constexpr (std::is_same_v<Sample, std::uint8_t>)
            if (pixels.across == 3 && pixels.channel == 1) {
                lit_in_row[y] = count_lit(pixels.at(y, 0), static_cast<std::uint8_t>(dark), lit_in_column);
                continue;
            }
        lit_in_row[y] = count_lit(pixels, y, dark, lit_in_column);
    }
    Lines rows = longest_lit_run(lit_in_row);
    Lines columns = longest_lit_run(lit_in_column);
    if (outline) {
        rows = within_rim(rows, outline->y, outline->half_height);
        columns = within_rim(columns, outline->x, outline->half_width);
    } else if (std::reduce(lit_in_row.begin(), lit_in_row.end(), 0.0) >= 0.995 * pixels.extent.area()) {
        return std::nullopt;
    }
    if (4 * std::min(rows.count, columns.count) < std::min(height, width)) return std::nullopt;
    return Window{rows.first, columns.first, {rows.count, columns.count}};
}

template std::optional<Window> lit_disc(const Pixels<std::uint8_t>&, const std::optional<Ellipse>&);
template std::optional<Window> lit_disc(const Pixels<std::uint16_t>&, const std::optional<Ellipse>&);
template std::optional<Window> lit_disc(const Pixels<float>&, const std::optional<Ellipse>&);

} // namespace fovea::imaging
