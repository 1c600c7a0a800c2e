#include "imaging/resample.hpp"

#include "numerics/vectorised.hpp"

#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fovea::imaging {
namespace {

struct FloatArithmetic {
    using Sum = float;
    using Stored = float;

    FloatArithmetic(double /*greatest_weight*/, bool /*short_weights*/) {}

    static Sum zero() { return 0; }
    static Sum weight(double exact) { return static_cast<float>(exact); }
    static Stored store(Sum sum) { return sum; }
};

/// Fixed point. Pillow's leaves room for 8-bit samples and the overshoot of a cubic; PyTorch's weights fit 16 bits.
struct ByteArithmetic {
    using Sum = std::int32_t;
    using Stored = std::uint8_t;

    ByteArithmetic(double greatest_weight, bool short_weights) {
        while (short_weights && weight(greatest_weight) > std::numeric_limits<std::int16_t>::max()) --fraction_bits;
    }

    Sum zero() const { return 1 << (fraction_bits - 1); }
    Sum weight(double exact) const { return static_cast<Sum>(std::lround(exact * (1 << fraction_bits))); }
    Stored store(Sum sum) const { return static_cast<Stored>(std::clamp(sum >> fraction_bits, 0, 255)); }

    int fraction_bits = 22;
};

double sinc(double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

double reach_of(Kernel kernel) {
    if (kernel == Kernel::area) return 0.5;
    if (kernel == Kernel::lanczos) return 3;
    return kernel == Kernel::bilinear ? 1 : 2;
}

/// The box, the triangle, Lanczos's window, or Keys's cubic with a = -0.5.
double kernel_at(Kernel kernel, double offset) {
    const double x = std::abs(offset);
    if (kernel == Kernel::area) return offset > -0.5 && offset <= 0.5 ? 1 : 0;
    if (kernel == Kernel::bilinear) return std::max(0.0, 1 - x);
    if (kernel == Kernel::lanczos) return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
    return x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

/// The source pixels that make one resized pixel.
template <class Weight> struct Taps {
    int first = 0;
    std::vector<Weight> weights;
};

/// For the pixels that are kept, counted along the axis's `length`.
std::vector<Taps<double>> exact_taps(const Axis& axis, Kernel kernel) {
    const double scale = static_cast<double>(axis.length) / axis.resized;
    std::vector<Taps<double>> all;
    if (kernel == Kernel::nearest) {
        // Pillow adds its steps up, and their rounding decides between two pixels that are equally near.
        double centre = scale / 2;
        for (int i = 0; i < axis.first + axis.count; ++i, centre += scale)
            if (i >= axis.first) all.push_back({std::min(static_cast<int>(centre), axis.length - 1), {1.0}});
        return all;
    }
    const double widening = std::max(scale, 1.0);
    const double reach = axis.length == axis.resized ? 0.5 : widening * reach_of(kernel);
    for (int i = 0; i < axis.count; ++i) {
        const double centre = (axis.first + i + 0.5) * scale;
        Taps<double>& taps = all.emplace_back();
        taps.first = std::max(0, static_cast<int>(std::lround(centre - reach)));
        const int end = std::min(axis.length, static_cast<int>(std::lround(centre + reach)));
        double total = 0;
        for (int j = taps.first; j < end; ++j)
            total += taps.weights.emplace_back(kernel_at(kernel, (j - centre + 0.5) * (1 / widening)));
        for (double& weight : taps.weights) weight = total == 0 ? 0 : weight / total;
    }
    return all;
}

/// PyTorch's "nearest-exact", which decides between two pixels that are equally near by rounding to float32.
std::vector<Taps<double>> nearest_exact_taps(const Axis& axis) {
    const float scale = static_cast<float>(axis.length) / static_cast<float>(axis.resized);
    std::vector<Taps<double>> all;
    all.reserve(axis.count);
    for (int i = axis.first; i < axis.first + axis.count; ++i)
        all.push_back({std::min(static_cast<int>((static_cast<float>(i) + 0.5F) * scale), axis.length - 1), {1.0}});
    return all;
}

/// Over the whole axis, since the pixels at its ends have the fewest taps, and may be cropped away.
double greatest_weight(const Axis& axis, Kernel kernel) {
    constexpr int most_pixels = 1 << 14;
    double greatest = 0;
    for (const auto& taps : exact_taps({0, axis.length, axis.resized, 0, std::min(axis.resized, most_pixels)}, kernel))
        for (const double weight : taps.weights) greatest = std::max(greatest, weight);
    return greatest;
}

/// One of the two passes, with its taps counted in the source's `available` pixels.
template <class Arithmetic> struct Pass {
    Pass(const Axis& axis, int available, Kernel kernel, bool short_weights)
        : arithmetic(short_weights ? greatest_weight(axis, kernel) : 1, short_weights) {
        const bool as_torch = short_weights && kernel == Kernel::nearest;
        for (const Taps<double>& exact : as_torch ? nearest_exact_taps(axis) : exact_taps(axis, kernel)) {
            auto& kept = taps.emplace_back();
            int place = exact.first + axis.start;
            kept.first = std::clamp(place, 0, available - 1);
            for (const double weight : exact.weights) {
                if (place >= 0 && place < available) kept.weights.push_back(arithmetic.weight(weight));
                ++place;
            }
        }
    }

    Arithmetic arithmetic;
    std::vector<Taps<typename Arithmetic::Sum>> taps;
};

/// Both passes weigh this many sums side by side, which is what lets them vectorise. Across, they are a band of rows.
constexpr int lanes = 64;
constexpr std::size_t column_step = std::size_t{3} * lanes;

/// The samples of each tap lie `step` after those of the one before.
template <class Arithmetic, class Sample>
[[gnu::always_inline]] inline void weigh_lanes(Arithmetic arithmetic, std::span<const typename Arithmetic::Sum> weights,
                                               const Sample* samples, std::ptrdiff_t step,
                                               typename Arithmetic::Stored* out) {
    std::array<typename Arithmetic::Sum, lanes> sums{};
    sums.fill(arithmetic.zero());
    for (std::ptrdiff_t tap = 0; tap < std::ssize(weights); ++tap) {
        // Without this branch GCC merges two taps into one loop, which it then cannot vectorise.
        if (weights[tap] == 0) continue;
        for (int i = 0; i < lanes; ++i) sums[i] += weights[tap] * samples[tap * step + i];
    }
    for (int i = 0; i < lanes; ++i) out[i] = arithmetic.store(sums[i]);
}

/// Floats keep to one instruction set, since a fused multiplication would round them in another way.
template <class Sample>
void weigh(FloatArithmetic arithmetic, std::span<const float> weights, const Sample* samples, std::ptrdiff_t step,
           float* out) {
    weigh_lanes(arithmetic, weights, samples, step, out);
}

FOVEA_VECTORISED void weigh(ByteArithmetic arithmetic, std::span<const std::int32_t> weights,
                            const std::uint8_t* samples, std::ptrdiff_t step, std::uint8_t* out) {
    weigh_lanes(arithmetic, weights, samples, step, out);
}

/// The steps are those between rows, in samples.
template <class Sample>
void transpose(const Sample* from, Extent extent, std::size_t from_step, Sample* to, std::size_t to_step) {
    constexpr int type = cv::traits::Type<Sample>::value;
    cv::transpose(cv::Mat(extent.height, extent.width, type, const_cast<Sample*>(from), from_step * sizeof(Sample)),
                  cv::Mat(extent.width, extent.height, type, to, to_step * sizeof(Sample)));
}

/// Lays out a band of rows by column, then channel, then row.
template <class Sample> void gather_lanes(const Pixels<Sample>& rows, Sample* out) {
    const auto [height, width] = rows.extent;
    if (rows.across == 3 && rows.channel == 1 && rows.down >= 3 * width) {
        transpose(rows.data, {height, 3 * width}, rows.down, out, lanes);
    } else if (rows.across == 1 && rows.down >= width) {
        for (std::ptrdiff_t c = 0; c < 3; ++c)
            transpose(rows.data + c * rows.channel, rows.extent, rows.down, out + c * lanes, column_step);
    } else {
        for (int x = 0; x < width; ++x)
            for (int c = 0; c < 3; ++c, out += lanes)
                for (int y = 0; y < height; ++y) out[y] = rows.at(y, x)[c * rows.channel];
    }
}

/// Resizes each row, into its R, G and B one after another. The results lie `line` apart.
template <class Arithmetic, class Sample>
void resize_rows(const Pixels<Sample>& source, const Pass<Arithmetic>& pass, typename Arithmetic::Stored* out,
                 std::size_t line) {
    const int width = static_cast<int>(pass.taps.size());
    std::vector<Sample> gathered(column_step * source.extent.width);
    std::vector<typename Arithmetic::Stored> resized(column_step * width);
    for (int y = 0; y < source.extent.height; y += lanes) {
        const int height = std::min(lanes, source.extent.height - y);
        gather_lanes(source.cropped({y, 0, {height, source.extent.width}}), gathered.data());
        for (std::size_t x = 0; x < pass.taps.size(); ++x)
            for (std::size_t i = 0; i < column_step; i += lanes)
                weigh(pass.arithmetic, pass.taps[x].weights, &gathered[column_step * pass.taps[x].first + i],
                      column_step, &resized[x * column_step + i]);
        for (std::size_t c = 0; c < 3; ++c)
            transpose(&resized[c * lanes], {width, height}, column_step, out + y * line + c * width, line);
    }
}

} // namespace

template <class Sample>
Picture resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel,
                 bool short_weights) {
    using Arithmetic = std::conditional_t<sizeof(Sample) == 1, ByteArithmetic, FloatArithmetic>;
    const Pass<Arithmetic> across(columns, source.extent.width, kernel, short_weights);
    const auto [arithmetic, down] = Pass<Arithmetic>(rows, source.extent.height, kernel, short_weights);
    const std::size_t width = columns.count;
    const std::size_t line = (3 * width + lanes - 1) / lanes * lanes;

    const int top = down.front().first;
    const int bottom = std::min<int>(source.extent.height, down.back().first + down.back().weights.size() + 1);
    std::vector<typename Arithmetic::Stored> narrow((bottom - top) * line);
    resize_rows(source.cropped({top, 0, {bottom - top, source.extent.width}}), across, narrow.data(), line);

    Picture picture({rows.count, columns.count});
    std::vector<typename Arithmetic::Stored> resized(line);
    for (int y = 0; y < rows.count; ++y) {
        for (std::size_t i = 0; i < line; i += lanes)
            weigh(arithmetic, down[y].weights, &narrow[(down[y].first - top) * line + i], line, &resized[i]);
        for (int c = 0; c < 3; ++c) {
            float* out = picture.view().row(c, y);
            for (std::size_t x = 0; x < width; ++x)
                out[x] = std::clamp(resized[c * width + x] / Pixels<Sample>::white, 0.0F, 1.0F);
        }
    }
    return picture;
}

template Picture resample(const Pixels<std::uint8_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture resample(const Pixels<std::uint16_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture resample(const Pixels<float>&, const Axis&, const Axis&, Kernel, bool);

} // namespace fovea::imaging
