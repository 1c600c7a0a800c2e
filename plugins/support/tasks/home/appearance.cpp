#include "tasks/home/appearance.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::home {

// The order is stored in runs and in models' folders.
const std::array<Trait, trait_count> traits{{{"field", "less tall for its width", "taller for its width"},
                                             {"field", "rounder", "more cut off by the frame"},
                                             {"light", "darker", "brighter"},
                                             {"colour", "less red", "redder"},
                                             {"colour", "bluer", "less blue"},
                                             {},
                                             {"light", "lower in contrast", "higher in contrast"},
                                             {},
                                             {"colour", "more even in hue", "less even in hue"},
                                             {},
                                             {},
                                             {"light", "darker at the rim", "brighter at the rim"},
                                             {},
                                             {},
                                             {"sharpness", "poorer in fine detail", "richer in fine detail or noise"},
                                             {},
                                             {},
                                             {},
                                             {},
                                             {"sharpness", "fainter in the vessels", "stronger in the vessels"}}};

namespace {

using Colour = std::array<double, 3>;

/// Keeps the logarithm of a dark value from following its noise.
constexpr double black = 0.02;

struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += value;
        ++count;
    }
    double value() const { return sum / std::max(count, 1.0); }
};

/// Second moments of the three channels.
struct Moments {
    std::array<Mean, 3> means{};
    std::array<std::array<Mean, 3>, 3> products{};

    void add(const Colour& colour) {
        for (std::size_t a = 0; a < 3; ++a) {
            means[a].add(colour[a]);
            for (std::size_t b = a; b < 3; ++b) products[a][b].add(colour[a] * colour[b]);
        }
    }
    double mean(std::size_t c) const { return means[c].value(); }
    double covariance(std::size_t a, std::size_t b) const { return products[a][b].value() - mean(a) * mean(b); }
    double spread(std::size_t c) const { return std::sqrt(std::max(covariance(c, c), 0.0)); }
    double spread_of_difference(std::size_t a, std::size_t b) const {
        return std::sqrt(std::max(covariance(a, a) + covariance(b, b) - 2 * covariance(a, b), 0.0));
    }
    /// How far red, and then blue, moves along with green.
    void add_slopes(Appearance& values) const {
        for (const double shared : {covariance(0, 1), covariance(1, 2)})
            values.push_back(shared / (covariance(1, 1) + 1e-6));
    }
};

/// The Laplacian at one reach, relative to the brightness.
struct Detail {
    int reach;
    std::array<Mean, 3> strength{};
    Moments moments{};

    void add(ConstImage image, int y, int x) {
        Colour detail{};
        for (int c = 0; c < 3; ++c) {
            const auto at = [&](int row, int column) {
                return std::max(image(c, std::clamp(row, 0, image.height - 1), std::clamp(column, 0, image.width - 1)),
                                0.0F);
            };
            const double around = (at(y - reach, x) + at(y + reach, x) + at(y, x - reach) + at(y, x + reach)) / 4;
            detail[c] = 8 * (at(y, x) - around) / (at(y, x) + around + 2 * black);
            strength[c].add(std::abs(detail[c]));
        }
        moments.add(detail);
    }
};

bool is_lit(ConstImage image, int y, int x) {
    return y >= 0 && x >= 0 && y < image.height && x < image.width &&
           std::max({image(0, y, x), image(1, y, x), image(2, y, x)}) > 0.035F;
}

Appearance field_of(ConstImage image) {
    std::vector<int> rows(image.height);
    std::vector<int> columns(image.width);
    double area = 0;
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x) {
            if (!is_lit(image, y, x)) continue;
            ++rows[y];
            ++columns[x];
            ++area;
        }
    const auto extent = [](const std::vector<int>& lines, int length) {
        return std::max<double>(1, std::ranges::count_if(lines, [&](int lit) { return lit > 0.03 * length; }));
    };
    const double height = extent(rows, image.width);
    const double width = extent(columns, image.height);
    return {std::log(height / width), area / (height * width)};
}

} // namespace

// Every spread and every strength of detail falls, and those that involve blue fall most.
const Appearance& veil_direction() {
    static const Appearance direction = [] {
        Appearance values(trait_count);
        for (const std::size_t trait : {5, 6, 8, 13, 14, 18, 19}) values[trait] = -1;
        for (const std::size_t trait : {7, 9, 15, 20}) values[trait] = -1.5;
        return values;
    }();
    return direction;
}

Appearance appearance_of(ConstImage image) {
    const int side = std::max(image.height, image.width);
    const int unit = std::max(1, side / 224);
    const int stride = std::max(1, side / 74);
    const int margin = 6 * side / 224;

    Moments levels;
    std::array<Moments, 2> centre_and_rim;
    std::array details{Detail{unit}, Detail{4 * unit}};
    for (int y = 0; y < image.height; y += stride)
        for (int x = 0; x < image.width; x += stride) {
            if (!is_lit(image, y - margin, x - margin) || !is_lit(image, y - margin, x + margin) ||
                !is_lit(image, y + margin, x - margin) || !is_lit(image, y + margin, x + margin))
                continue;
            Colour level{};
            for (int c = 0; c < 3; ++c) level[c] = std::log(std::max(image(c, y, x), 0.0F) + black);
            levels.add(level);
            centre_and_rim[std::hypot(y - image.height / 2.0, x - image.width / 2.0) > 0.35 * side ? 1 : 0].add(level);
            for (Detail& detail : details) detail.add(image, y, x);
        }

    Appearance values = field_of(image);
    values.insert(values.end(), {levels.mean(1), levels.mean(0) - levels.mean(1), levels.mean(1) - levels.mean(2)});
    for (std::size_t c = 0; c < 3; ++c) values.push_back(std::log(levels.spread(c) + 0.01));
    for (std::size_t c = 0; c < 2; ++c) values.push_back(std::log(levels.spread_of_difference(c, c + 1) + 0.005));
    for (std::size_t c = 0; c < 3; ++c) values.push_back(centre_and_rim[1].mean(c) - centre_and_rim[0].mean(c));
    for (const Detail& detail : details) {
        for (const Mean& strength : detail.strength) values.push_back(std::log(strength.value() + 0.002));
        detail.moments.add_slopes(values);
    }
    levels.add_slopes(values);
    for (double& value : values) value = std::round(1000 * value) / 1000;
    return values;
}

} // namespace fovea::home
