#include "imaging/resample.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::imaging {
namespace {

struct FloatArithmetic {
    using Sum = float;
    using Stored = float;
    static constexpr Sum zero = 0;

    static Sum weight(double exact) { return static_cast<float>(exact); }
    static Stored store(Sum sum) { return sum; }
};

/// PIL's fixed point, which leaves room for 8-bit samples and the overshoot of a cubic.
struct ByteArithmetic {
    using Sum = std::int32_t;
    using Stored = std::uint8_t;
    static constexpr int fraction_bits = 22;
    static constexpr Sum zero = 1 << (fraction_bits - 1);

    static Sum weight(double exact) { return static_cast<Sum>(std::lround(exact * (1 << fraction_bits))); }
    static Stored store(Sum sum) { return static_cast<Stored>(std::clamp(sum >> fraction_bits, 0, 255)); }
};

/// The triangle, or Keys's cubic with a = -0.5.
double kernel_at(Kernel kernel, double offset) {
    const double x = std::abs(offset);
    if (kernel == Kernel::bilinear) return std::max(0.0, 1 - x);
    if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
    return x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

/// The source pixels that make one resized pixel.
template <class Arithmetic> struct Taps {
    int first = 0;
    std::vector<typename Arithmetic::Sum> weights;
};

template <class Arithmetic> std::vector<Taps<Arithmetic>> taps_of(const Axis& axis, int available, Kernel kernel) {
    const double scale = static_cast<double>(axis.length) / axis.resized;
    const double widening = std::max(scale, 1.0);
    const double reach = axis.length == axis.resized ? 0.5 : widening * (kernel == Kernel::bilinear ? 1 : 2);
    std::vector<Taps<Arithmetic>> all(axis.count);
    for (int i = 0; i < axis.count; ++i) {
        const double centre = (axis.first + i + 0.5) * scale;
        const int begin = std::max(0, static_cast<int>(std::lround(centre - reach)));
        const int end = std::min(axis.length, static_cast<int>(std::lround(centre + reach)));
        const auto weight = [&](int j) { return kernel_at(kernel, (j + 0.5 - centre) / widening); };
        double total = 0;
        for (int j = begin; j < end; ++j) total += weight(j);
        all[i].first = std::clamp(begin + axis.start, 0, available - 1);
        for (int j = std::max(begin, -axis.start); j < std::min(end, available - axis.start); ++j)
            all[i].weights.push_back(Arithmetic::weight(weight(j) / total));
    }
    return all;
}

/// Resizes row `y`, into its R, G and B one after another.
template <class Arithmetic, class Sample>
void resize_row(const Pixels<Sample>& source, int y, const std::vector<Taps<Arithmetic>>& columns,
                typename Arithmetic::Stored* out) {
    const std::size_t width = columns.size();
    const std::ptrdiff_t across = source.across;
    const std::ptrdiff_t channel = source.channel;
    for (std::size_t x = 0; x < width; ++x) {
        auto red = Arithmetic::zero;
        auto green = Arithmetic::zero;
        auto blue = Arithmetic::zero;
        const Sample* first = source.at(y, columns[x].first);
        std::ptrdiff_t offset = 0;
        for (const auto weight : columns[x].weights) {
            red += weight * first[offset];
            green += weight * first[offset + channel];
            blue += weight * first[offset + 2 * channel];
            offset += across;
        }
        out[x] = Arithmetic::store(red);
        out[width + x] = Arithmetic::store(green);
        out[2 * width + x] = Arithmetic::store(blue);
    }
}

} // namespace

template <class Sample>
Picture resample(const Pixels<Sample>& source, const Axis& rows, const Axis& columns, Kernel kernel) {
    using Arithmetic = std::conditional_t<sizeof(Sample) == 1, ByteArithmetic, FloatArithmetic>;
    const auto across = taps_of<Arithmetic>(columns, source.extent.width, kernel);
    const auto down = taps_of<Arithmetic>(rows, source.extent.height, kernel);
    const std::size_t width = columns.count;
    const std::size_t line = 3 * width;

    const int top = down.front().first;
    const int bottom = std::min<int>(source.extent.height, down.back().first + down.back().weights.size() + 1);
    std::vector<typename Arithmetic::Stored> narrow((bottom - top) * line);
    for (int y = top; y < bottom; ++y) resize_row(source, y, across, &narrow[(y - top) * line]);

    Picture picture({rows.count, columns.count});
    std::vector<typename Arithmetic::Sum> sums(line);
    for (int y = 0; y < rows.count; ++y) {
        std::ranges::fill(sums, Arithmetic::zero);
        const auto* row = &narrow[(down[y].first - top) * line];
        for (const auto weight : down[y].weights) {
            for (std::size_t i = 0; i < line; ++i) sums[i] += weight * row[i];
            row += line;
        }
        for (int c = 0; c < 3; ++c) {
            float* out = picture.view().row(c, y);
            for (std::size_t x = 0; x < width; ++x)
                out[x] = std::clamp(Arithmetic::store(sums[c * width + x]) / Pixels<Sample>::white, 0.0F, 1.0F);
        }
    }
    return picture;
}

template Picture resample(const Pixels<std::uint8_t>&, const Axis&, const Axis&, Kernel);
template Picture resample(const Pixels<std::uint16_t>&, const Axis&, const Axis&, Kernel);
template Picture resample(const Pixels<float>&, const Axis&, const Axis&, Kernel);

} // namespace fovea::imaging
