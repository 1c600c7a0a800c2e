#include "torch/networks/sparse_convolution.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fovea::networks {
namespace {

using Line = SparseConvolution::Line;
using Ending = SparseConvolution::Ending;

/// Input channels that are taken together: a bit each of a mask. Their weights for a strip stay in the first cache.
constexpr int block = 64;
/// Vectors in a strip of output channels: as many sums as it takes to keep two multipliers busy.
constexpr int vectors = 8;
/// Output pixels that are taken together, to pay for fetching those weights.
constexpr std::ptrdiff_t most_pixels = 100;

/// A block of channels of one input pixel.
struct Source {
    const float* values;
    std::uint64_t nonzero;
};

/// The work for one strip of some output pixels.
struct Strip {
    const Source* sources; ///< (blocks, pixels)
    std::ptrdiff_t blocks;
    std::ptrdiff_t pixels;
    const Line* weight;
    const float* bias;
    Line* sums; ///< room for each pixel's
    Ending ending;
    float* out;
    std::ptrdiff_t pitch; ///< of `out`
};

template <class Vector> [[gnu::always_inline]] inline void accumulate(const Strip& strip) {
    constexpr std::size_t lines = vectors * sizeof(Vector) / sizeof(Line);
    const Source* source = strip.sources;
    auto* sums = reinterpret_cast<Vector*>(strip.sums);
    for (std::ptrdiff_t p = 0; p < strip.pixels; ++p) std::memcpy(sums + p * vectors, strip.bias, lines * sizeof(Line));
    const std::ptrdiff_t ahead = (block * lines + strip.pixels - 1) / strip.pixels;
    for (std::ptrdiff_t b = 0; b < strip.blocks; ++b) {
        const Line* weight = strip.weight + b * block * lines;
        for (std::ptrdiff_t p = 0; p < strip.pixels; ++p, ++source) {
            // Each pixel fetches its share of the next block's weights.
            for (std::ptrdiff_t i = 0; i < ahead; ++i) __builtin_prefetch(weight + block * lines + p * ahead + i, 0, 2);
#pragma GCC unroll 4
            for (int i = 0; i < block; i += 16) __builtin_prefetch(source[2].values + i);
            Vector sum[vectors]; // NOLINT(modernize-avoid-c-arrays): a template would drop the vector's attributes
#pragma GCC unroll 8
            for (int v = 0; v < vectors; ++v) sum[v] = sums[p * vectors + v];
            for (std::uint64_t left = source->nonzero; left != 0; left &= left - 1) {
                const std::size_t channel = __builtin_ctzll(left);
                const auto* row = reinterpret_cast<const Vector*>(weight + channel * lines);
#pragma GCC unroll 8
                for (int v = 0; v < vectors; ++v) sum[v] += source->values[channel] * row[v];
            }
#pragma GCC unroll 8
            for (int v = 0; v < vectors; ++v) sums[p * vectors + v] = sum[v];
        }
    }
    constexpr int width = lines * 16;
    for (std::ptrdiff_t p = 0; p < strip.pixels; ++p) {
        const float* __restrict sum = strip.sums[p * lines].values.data();
        float* __restrict out = strip.out + p * strip.pitch;
        if (strip.ending == Ending::none) std::memcpy(out, sum, width * sizeof(float));
        else if (strip.ending == Ending::relu)
            for (int c = 0; c < width; ++c) out[c] = std::max(sum[c], 0.0F);
        else
            for (int c = 0; c < width; ++c) out[c] = std::max(sum[c] + out[c], 0.0F);
    }
}

/// The widest vectors of this processor. The width is 0 if it has none that are worth using.
struct Kernel {
    int width = 0; ///< of a strip
    void (*run)(const Strip&) = nullptr;
};

#ifdef __x86_64__
[[gnu::target("arch=x86-64-v3")]] void accumulate_avx2(const Strip& strip) {
    accumulate<float __attribute__((vector_size(32)))>(strip);
}

[[gnu::target("arch=x86-64-v4")]] void accumulate_avx512(const Strip& strip) {
    accumulate<float __attribute__((vector_size(64)))>(strip);
}
#endif

Kernel kernel() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("x86-64-v4")) return {vectors * 16, accumulate_avx512};
    if (__builtin_cpu_supports("x86-64-v3")) return {vectors * 8, accumulate_avx2};
#endif
    return {};
}

/// Writes a source, `pitch` apart, for each block of a pixel's channels.
FOVEA_VECTORISED void mark_nonzero(const float* pixel, int channels, Source* sources, std::ptrdiff_t pitch) {
    for (int first = 0; first < channels; first += block, sources += pitch) {
        std::uint32_t low = 0;
        std::uint32_t high = 0;
        FOVEA_INDEPENDENT
        for (unsigned i = 0; i < 32; ++i) {
            low |= static_cast<std::uint32_t>(pixel[first + i] != 0) << i;
            high |= static_cast<std::uint32_t>(pixel[first + 32 + i] != 0) << i;
        }
        *sources = {pixel + first, std::uint64_t{high} << 32U | low};
    }
}

} // namespace

bool SparseConvolution::suits(const Shape& shape) {
    const int width = kernel().width;
    return width > 0 && shape.inputs % block == 0 && shape.outputs % width == 0;
}

SparseConvolution::SparseConvolution(const Shape& shape, const float* weight, const float* bias)
    : shape_(shape), bias_(bias, bias + shape.outputs) {
    const std::ptrdiff_t depth = shape.kernel * shape.kernel * shape.inputs;
    weight_.reserve(depth * shape.outputs / 16);
    const int width = kernel().width;
    for (int strip = 0; strip < shape.outputs; strip += width)
        for (std::ptrdiff_t row = 0; row < depth; ++row)
            for (int output = strip; output < strip + width;)
                for (float& value : weight_.emplace_back().values) value = weight[output++ * depth + row];
}

Extent SparseConvolution::output_extent(Extent input) const {
    const auto side = [&](int length) { return (length + 2 * shape_.padding - shape_.kernel) / shape_.stride + 1; };
    return {side(input.height), side(input.width)};
}

int SparseConvolution::strips() const {
    return shape_.outputs / kernel().width;
}

void SparseConvolution::run(const float* in, int images, Extent extent, Ending ending, float* out, int first,
                            int last) const {
    const auto [width, accumulate_strip] = kernel();
    const Extent result = output_extent(extent);
    const auto area = static_cast<std::ptrdiff_t>(result.area());
    const std::ptrdiff_t total = images * area;
    const std::ptrdiff_t groups = (total + most_pixels - 1) / most_pixels;
    const std::ptrdiff_t most = (total + groups - 1) / groups;
    const int taps = shape_.kernel * shape_.kernel;
    const std::ptrdiff_t tap_blocks = shape_.inputs / block;
    std::vector<Source> sources;
    std::vector<Line> sums(most * width / 16);
    for (std::ptrdiff_t begin = 0; begin < total; begin += most) {
        const std::ptrdiff_t pixels = std::min(most, total - begin);
        // The padding has nothing but zeros. Two sources more are there to be prefetched.
        sources.assign(taps * tap_blocks * pixels + 2, {in, 0});
        for (std::ptrdiff_t p = 0; p < pixels; ++p) {
            const float* image = in + (begin + p) / area * extent.area() * shape_.inputs;
            const std::ptrdiff_t top = (begin + p) % area / result.width * shape_.stride - shape_.padding;
            const std::ptrdiff_t left = (begin + p) % result.width * shape_.stride - shape_.padding;
            for (int tap = 0; tap < taps; ++tap) {
                const std::ptrdiff_t y = top + tap / shape_.kernel;
                const std::ptrdiff_t x = left + tap % shape_.kernel;
                if (y < 0 || y >= extent.height || x < 0 || x >= extent.width) continue;
                mark_nonzero(image + (y * extent.width + x) * shape_.inputs, shape_.inputs,
                             &sources[tap * tap_blocks * pixels + p], pixels);
            }
        }
        for (int strip = first; strip < last; ++strip)
            accumulate_strip({sources.data(), taps * tap_blocks, pixels, &weight_[strip * weight_.size() / strips()],
                              &bias_[strip * width], sums.data(), ending, out + begin * shape_.outputs + strip * width,
                              shape_.outputs});
    }
}

} // namespace fovea::networks
