#include "measures.hpp"

#include <Eigen/Core>

#include <bit>
#include <cmath>
#include <numeric>

namespace fovea::gradability {
namespace {

using Plane = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using PlaneView = Eigen::Ref<const Plane>;

/// The measures are taken over a grid of this many cells a side.
constexpr int grid = 28;
/// Added to a brightness before its logarithm is taken, so that noise in the black does not count.
constexpr float black = 0.03F;

/// With its edges repeated.
Plane padded(const PlaneView& plane, int by) {
    const Eigen::Index n = plane.rows();
    Plane out(n + 2 * by, n + 2 * by);
    out.block(by, by, n, n) = plane;
    for (int i = 0; i < by; ++i) {
        out.block(by, i, n, 1) = plane.col(0);
        out.block(by, by + n + i, n, 1) = plane.col(n - 1);
    }
    for (int i = 0; i < by; ++i) {
        out.row(i) = out.row(by);
        out.row(by + n + i) = out.row(by + n - 1);
    }
    return out;
}

/// By the binomial kernel whose standard deviation is one pixel.
Plane smooth(const PlaneView& plane) {
    const Eigen::Index n = plane.rows();
    const auto binomial = [](const auto& at) -> Plane {
        return (at(0) + at(4) + 4 * (at(1) + at(3)) + 6 * at(2)) / 16;
    };
    const Plane wide = padded(plane, 2);
    const Plane down = binomial([&](int i) { return wide.middleRows(i, n); });
    return binomial([&](int i) { return down.middleCols(i, n); });
}

Plane halve(const PlaneView& plane) {
    Plane half(plane.rows() / 2, plane.cols() / 2);
    for (Eigen::Index y = 0; y < half.rows(); ++y) {
        const float* upper = plane.row(2 * y).data();
        const float* lower = plane.row(2 * y + 1).data();
        float* out = half.row(y).data();
        for (Eigen::Index x = 0; x < half.cols(); ++x)
            out[x] = (upper[2 * x] + lower[2 * x] + upper[2 * x + 1] + lower[2 * x + 1]) / 4;
    }
    return half;
}

Plane cells(Plane plane) {
    while (plane.rows() > grid) plane = halve(plane);
    return plane;
}

Plane ramp(const Plane& x, float zero, float one) {
    return ((x - zero) / (one - zero)).max(0.0F).min(1.0F);
}

/// The least of each cell and its eight neighbours.
Plane eroded(const Plane& plane) {
    const Plane wide = padded(plane, 1);
    Plane least = plane;
    for (int i = 0; i < 9; ++i) least = least.min(wide.block(i / 3, i % 3, grid, grid));
    return least;
}

/// Mean squares in each cell, from the Hessian. A line curves one way only; a speck or a saddle does not count as one.
struct Curvatures {
    explicit Curvatures(const PlaneView& plane) {
        const Eigen::Index n = plane.rows();
        const Plane wide = padded(smooth(plane), 1);
        const auto at = [&](int y, int x) { return wide.block(1 + y, 1 + x, n, n); };
        const Plane bend = (at(0, 1) + at(0, -1) + at(1, 0) + at(-1, 0)) / 2 - 2 * at(0, 0);
        const Plane along_axes = ((at(0, 1) + at(0, -1) - at(1, 0) - at(-1, 0)) / 2).square();
        const Plane aslant = ((at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4).square();
        const Plane line = 4 * bend.square().min(along_axes + aslant);
        dark_lines = cells((bend > 0).select(line, 0));
        bright_lines = cells((bend > 0).select(0, line));
        all = cells(bend.square());
        const Plane of_columns =
            ((at(0, 1) + at(0, -1) - 2 * at(0, 0)).abs() > (at(1, 0) + at(-1, 0) - 2 * at(0, 0)).abs())
                .select(along_axes, 0);
        columns = cells(of_columns);
        rows = cells(along_axes - of_columns);
        slanted = cells(aslant);
    }

    Plane dark_lines;
    Plane bright_lines;
    Plane all;
    Plane columns;
    Plane rows;
    Plane slanted;
};

/// How far each pixel is from the next to its right, plus from the next below.
Plane steepness(const Plane& plane) {
    const Eigen::Index n = plane.rows();
    const Plane wide = padded(plane, 1);
    return (wide.block(1, 2, n, n) - plane).abs() + (wide.block(2, 1, n, n) - plane).abs();
}

float mean(const Plane& values, const Plane& weights) {
    return (values * weights).sum() / weights.sum();
}

float spread(const Plane& values, const Plane& weights) {
    return std::sqrt(mean((values - mean(values, weights)).square(), weights) + 1e-6F);
}

/// The root mean square of what lies above 0.
float excess(const Plane& values, const Plane& weights) {
    return std::sqrt(mean(values.max(0.0F).square(), weights) + 1e-4F);
}

/// Where the retina is. Weights never reach 0, so that a blank frame has measures too.
struct Field {
    explicit Field(const std::array<Plane, 3>& rgb)
        : x(Eigen::Array<float, 1, grid>::LinSpaced(1.0F / grid - 1, 1 - 1.0F / grid).replicate(grid, 1)),
          y(x.transpose()), radius((x.square() + y.square()).sqrt()) {
        // White is surround only if it lies in the corners too. Otherwise it is glare.
        const Plane white = cells(ramp(rgb[0].min(rgb[1]).min(rgb[2]), 0.94F, 0.98F));
        const float surround = std::min(1.0F, 5 * mean(white, ramp(radius, 1.05F, 1.1F)));
        const Plane lit = cells(ramp(rgb[0].max(rgb[1]).max(rgb[2]), 0.03F, 0.06F)) - surround * white;
        whole = lit * ramp(radius, 1, 0.9F) + 1e-6F;
        inside = eroded(lit).square() * ramp(radius, 0.9F, 0.8F) + 1e-6F;
        coverage = smooth(inside);
    }

    /// The mean around each cell.
    Plane local(const Plane& values) const { return smooth(values * inside) / coverage; }
    Plane relative(const Plane& values) const { return values - mean(values, inside); }
    /// Of two mean squares.
    float log_ratio(const Plane& above, const Plane& below) const {
        return mean(((above + 1e-7F) / (below + 1e-7F)).log() / 2, inside);
    }

    Plane x;
    Plane y;
    Plane radius;
    Plane whole;
    Plane inside; ///< clear of the edge, which would count as a line
    Plane coverage;
};

void measure_light(Measures& out, const Field& field, const Plane& red, const Plane& green, const Plane& blue) {
    const Plane grey = (red + green + blue) / 3;
    const auto logarithm = [](const Plane& plane) -> Plane { return (plane + black).log(); };
    const Plane r = logarithm(red);
    const Plane g = logarithm(green);
    const Plane light = logarithm(grey);
    const Plane rim = field.whole * ramp(field.radius, 0.65F, 0.85F);
    out.light = mean(light, field.whole);
    out.dim_share = mean(ramp(grey, 0.16F, black), ramp(field.radius, 0.8F, 0.7F));
    out.shadow = excess(-field.local(field.relative(r)), field.inside);
    out.dark_centre = -mean(field.relative(light), field.inside * (-(field.radius / 0.35F).square()).exp());
    out.bright_share = mean(ramp(green, 0.55F, 0.9F), field.whole);
    out.bright_rim = excess(field.relative(g), rim);
    out.pale_rim = excess(field.relative(g - r), rim);
    out.offset = std::hypot(mean(field.x, field.whole), mean(field.y, field.whole));
    out.red_over_green = mean(r - g, field.whole);
    out.green_over_blue = mean(g - logarithm(blue), field.whole);
    out.colour_spread = std::log(spread(r - g, field.whole) + 0.01F);
    out.bright_spot = std::log(mean((8 * field.relative(field.local(g))).exp(), field.inside)) / 8;
}

void measure_detail(Measures& out, const Field& field, const PlaneView& full_green, const std::array<Plane, 3>& rgb) {
    const Plane red = cells(rgb[0]) + black;
    const Plane green = cells(rgb[1]) + black;
    const Curvatures fine(full_green);
    const Curvatures middle(rgb[1]);
    const Curvatures coarse(halve(rgb[1]));
    // Divided by the root of the brightness, which sets the noise: less light shows less, but not in proportion.
    const auto contrast = [&](const Curvatures& of) -> Plane {
        return (field.local(of.dark_lines / green) + 2e-7F).log() / 2;
    };
    const Plane vessels = contrast(fine);
    const float middle_contrast = mean(contrast(middle), field.inside);
    const Plane red_texture = Curvatures(rgb[0]).all / red.square();
    out.vessels = mean(vessels, field.inside);
    out.vessel_spread = spread(vessels, field.inside);
    out.fine_over_middle = out.vessels - middle_contrast;
    out.middle_over_coarse = middle_contrast - mean(contrast(coarse), field.inside);
    out.fine_lines = field.log_ratio(fine.dark_lines + fine.bright_lines, fine.all);
    out.middle_lines = field.log_ratio(middle.dark_lines + middle.bright_lines, middle.all);
    out.dark_over_bright = field.log_ratio(field.local(fine.dark_lines), field.local(fine.bright_lines));
    out.green_texture = std::log(mean(fine.all / green.square(), field.inside) + 1e-6F) / 2;
    out.red_texture = std::log(mean(red_texture, field.inside) + 1e-6F) / 2;
    out.red_over_green_texture = field.log_ratio(red_texture, middle.all / green.square());
    out.upright = field.log_ratio(2 * field.local(fine.columns).min(field.local(fine.rows)), field.local(fine.slanted));
    const Plane steep = steepness(rgb[0]) + steepness(rgb[1]) + steepness(rgb[2]);
    out.flat_share = mean(cells(ramp(steep, 0.006F, 0)), field.inside);
}

} // namespace

Measures measure(ConstImage image) {
    const auto plane = [&](int channel) { return Eigen::Map<const Plane>(image.plane(channel).data(), side, side); };
    const std::array rgb{halve(plane(0)), halve(plane(1)), halve(plane(2))};
    const Field field(rgb);
    Measures measures;
    measure_light(measures, field, cells(rgb[0]), cells(rgb[1]), cells(rgb[2]));
    measure_detail(measures, field, plane(1), rgb);
    return measures;
}

double Rule::score(const Measures& measures) const {
    using List = std::array<double, sizeof(Measures) / sizeof(double)>;
    const auto values = std::bit_cast<List>(measures);
    return std::inner_product(values.begin(), values.end(), std::bit_cast<List>(weights).begin(), constant);
}

} // namespace fovea::gradability
