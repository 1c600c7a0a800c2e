#include "imaging/resample.hpp"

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

/// Resizes row `y`, into its R, G and B one after another.
template <class Arithmetic, class Sample>
void resize_row(const Pixels<Sample>& source, int y, const Pass<Arithmetic>& pass, typename Arithmetic::Stored* out) {
    const Arithmetic arithmetic = pass.arithmetic;
    const std::span columns = pass.taps;
    const std::size_t width = columns.size();
    const std::ptrdiff_t across = source.across;
    const std::ptrdiff_t channel = source.channel;
    for (std::size_t x = 0; x < width; ++x) {
        auto red = arithmetic.zero();
        auto green = red;
        auto blue = red;
        const Sample* first = source.at(y, columns[x].first);
        std::ptrdiff_t offset = 0;
        for (const auto weight : columns[x].weights) {
            red += weight * first[offset];
            green += weight * first[offset + channel];
            blue += weight * first[offset + 2 * channel];
            offset += across;
        }
        out[x] = arithmetic.store(red);
        out[width + x] = arithmetic.store(green);
        out[2 * width + x] = arithmetic.store(blue);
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
    const std::size_t line = 3 * width;

    const int top = down.front().first;
    const int bottom = std::min<int>(source.extent.height, down.back().first + down.back().weights.size() + 1);
    std::vector<typename Arithmetic::Stored> narrow((bottom - top) * line);
    for (int y = top; y < bottom; ++y) resize_row(source, y, across, &narrow[(y - top) * line]);

    Picture picture({rows.count, columns.count});
    std::vector<typename Arithmetic::Sum> sums(line);
    for (int y = 0; y < rows.count; ++y) {
        std::ranges::fill(sums, arithmetic.zero());
        const auto* row = &narrow[(down[y].first - top) * line];
        for (const auto weight : down[y].weights) {
            for (std::size_t i = 0; i < line; ++i) sums[i] += weight * row[i];
            row += line;
        }
        for (int c = 0; c < 3; ++c) {
            float* out = picture.view().row(c, y);
            for (std::size_t x = 0; x < width; ++x)
                out[x] = std::clamp(arithmetic.store(sums[c * width + x]) / Pixels<Sample>::white, 0.0F, 1.0F);
        }
    }
    return picture;
}

template Picture resample(const Pixels<std::uint8_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture resample(const Pixels<std::uint16_t>&, const Axis&, const Axis&, Kernel, bool);
template Picture resample(const Pixels<float>&, const Axis&, const Axis&, Kernel, bool);

} // namespace fovea::imaging
