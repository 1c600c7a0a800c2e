#include "torch/networks/winograd.hpp"

#include "numerics/vectorised.hpp"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <numeric>

// oneDNN's small matrix product. LibTorch exports it, but does not promise to, so the reference is weak: without it,
// no layer suits Winograd, and each takes the ordinary convolution.
namespace at::native::cpublas {
[[gnu::weak, gnu::visibility("default")]] void brgemm(std::int64_t rows, std::int64_t columns, std::int64_t depth,
                                                      std::int64_t a_pitch, std::int64_t b_pitch, std::int64_t c_pitch,
                                                      bool add, const float* a, const float* b, float* c, bool vnni);
} // namespace at::native::cpublas

namespace fovea::networks {
namespace {

constexpr int tile = 4;
constexpr int window = 6;
constexpr int points = window * window;
/// Channels that are transformed together: one vector of AVX-512.
constexpr int lanes = 16;
/// Tiles that are multiplied together: enough to reuse each weight, and few enough to stay in the cache.
constexpr int least_tiles = 8;
constexpr int most_tiles = 32;

using Six = std::array<float, window>;
using Lanes = std::array<float, lanes>;

/// The paper's B^T and A^T, for the points 0, 1, -1, 2, -2 and infinity.
[[gnu::always_inline]] inline Six to_points(float a, float b, float c, float d, float e, float f) {
    const float even1 = e - 4 * c;
    const float odd1 = d - 4 * b;
    const float even2 = e - c;
    const float odd2 = 2 * (d - b);
    return {4 * a - 5 * c + e, even1 + odd1, even1 - odd1, even2 + odd2, even2 - odd2, 4 * b - 5 * d + f};
}

[[gnu::always_inline]] inline std::array<float, tile> from_points(float a, float b, float c, float d, float e,
                                                                  float f) {
    return {a + (b + c) + (d + e), (b - c) + 2 * (d - e), (b + c) + 4 * (d + e), (b - c) + 8 * (d - e) + f};
}

/// A tile's corner in one image with its channels last.
struct Place {
    float* image;
    Extent extent;
    std::ptrdiff_t channels;
    int top;
    int left;

    /// Null outside the image.
    float* pixel(int y, int x) const {
        const bool inside = top + y >= 0 && top + y < extent.height && left + x >= 0 && left + x < extent.width;
        return inside ? image + ((top + y) * std::ptrdiff_t{extent.width} + left + x) * channels : nullptr;
    }
};

/// Writes the 36 points of a tile's window, `pitch` apart. `zeros` stands for the padding.
FOVEA_VECTORISED void transform_input(const Place& place, const float* zeros, float* out, std::ptrdiff_t pitch) {
    std::array<std::array<const float*, window>, window> pixels;
    for (int y = 0; y < window; ++y)
        for (int x = 0; x < window; ++x) {
            const float* pixel = place.pixel(y - 1, x - 1);
            pixels[y][x] = pixel != nullptr ? pixel : zeros;
        }
    for (std::ptrdiff_t c = 0; c < place.channels; c += lanes) {
        alignas(64) std::array<std::array<Lanes, window>, window> rows;
        for (int y = 0; y < window; ++y) {
            const auto p = pixels[y];
            FOVEA_INDEPENDENT
            for (int l = 0; l < lanes; ++l) {
                const Six row = to_points(p[0][c + l], p[1][c + l], p[2][c + l], p[3][c + l], p[4][c + l], p[5][c + l]);
                for (int x = 0; x < window; ++x) rows[x][y][l] = row[x];
            }
        }
        for (int x = 0; x < window; ++x) {
            const auto& r = rows[x];
            FOVEA_INDEPENDENT
            for (int l = 0; l < lanes; ++l) {
                const Six column = to_points(r[0][l], r[1][l], r[2][l], r[3][l], r[4][l], r[5][l]);
                for (int y = 0; y < window; ++y) out[(y * window + x) * pitch + c + l] = column[y];
            }
        }
    }
}

/// Turns 36 points, `pitch` apart, into a tile: relu(points + bias), with what the tile held if `add`.
FOVEA_VECTORISED void transform_output(const float* in, std::ptrdiff_t pitch, const float* bias, bool add,
                                       const Place& place) {
    for (std::ptrdiff_t c = 0; c < place.channels; c += lanes) {
        alignas(64) std::array<std::array<Lanes, window>, tile> columns;
        for (int x = 0; x < window; ++x) {
            const auto at = [&](int y, int l) { return in[(y * window + x) * pitch + c + l]; };
            FOVEA_INDEPENDENT
            for (int l = 0; l < lanes; ++l) {
                const auto column = from_points(at(0, l), at(1, l), at(2, l), at(3, l), at(4, l), at(5, l));
                for (int y = 0; y < tile; ++y) columns[y][x][l] = column[y];
            }
        }
        for (int y = 0; y < tile; ++y) {
            const auto& r = columns[y];
            alignas(64) std::array<Lanes, tile> sums;
            FOVEA_INDEPENDENT
            for (int l = 0; l < lanes; ++l) {
                const auto row = from_points(r[0][l], r[1][l], r[2][l], r[3][l], r[4][l], r[5][l]);
                for (int x = 0; x < tile; ++x) sums[x][l] = row[x] + bias[c + l];
            }
            for (int x = 0; x < tile; ++x) {
                float* out = place.pixel(y, x);
                if (out == nullptr) break;
                FOVEA_INDEPENDENT
                for (int l = 0; l < lanes; ++l) out[c + l] = std::max(add ? sums[x][l] + out[c + l] : sums[x][l], 0.0F);
            }
        }
    }
}

/// Numbers the tiles of a batch, image by image and row by row.
class Tiles {
public:
    explicit Tiles(const at::Tensor& images)
        : data_(images.data_ptr<float>()), extent_{static_cast<int>(images.size(2)), static_cast<int>(images.size(3))},
          channels_(images.size(1)), across_((extent_.width + tile - 1) / tile),
          each_(across_ * ((extent_.height + tile - 1) / tile)), count_(images.size(0) * each_) {}

    std::int64_t count() const { return count_; }

    Place operator[](std::int64_t index) const {
        const auto within = static_cast<int>(index % each_);
        return {data_ + index / each_ * extent_.area() * channels_, extent_, channels_, within / across_ * tile,
                within % across_ * tile};
    }

private:
    float* data_;
    Extent extent_;
    std::int64_t channels_;
    int across_;
    int each_;
    std::int64_t count_;
};

} // namespace

bool Winograd::suits(const at::Tensor& weight, Extent input) {
    // On smaller inputs there are too few tiles to pay for reading four times as many weights.
    constexpr int least_side = 12;
    return &at::native::cpublas::brgemm != nullptr && weight.is_cpu() && weight.size(2) == 3 &&
           weight.size(0) % lanes == 0 && weight.size(1) % lanes == 0 &&
           std::min(input.height, input.width) >= least_side;
}

Winograd::Winograd(const at::Tensor& weight, const at::Tensor& bias) : bias_(bias.contiguous()) {
    std::array<double, 18> g{6, 0, 0, -4, -4, -4, -4, 4, -4, 1, 2, 4, 1, -2, 4, 0, 0, 24}; // 24 G
    const at::Tensor side = at::from_blob(g.data(), {window, 3}, at::kDouble).div(24);
    const std::int64_t strip = std::gcd<std::int64_t>(weight.size(0), 64);
    const at::Tensor taps =
        weight.reshape({-1, strip, weight.size(1), 9}).transpose(1, 2).to(at::kDouble).reshape({-1, 9});
    weight_ = side.kron(side).mm(taps.t()).to(at::kFloat).view({points, -1, weight.size(1), strip});
}

at::Tensor Winograd::relu(const at::Tensor& x) const {
    at::Tensor out =
        at::empty({x.size(0), bias_.numel(), x.size(2), x.size(3)}, at::kFloat, at::MemoryFormat::ChannelsLast);
    run(x, out, false);
    return out;
}

at::Tensor Winograd::add_relu(const at::Tensor& x, const at::Tensor& shortcut) const {
    at::Tensor out = shortcut.contiguous(at::MemoryFormat::ChannelsLast);
    run(x, out, true);
    return out;
}

void Winograd::run(const at::Tensor& x, const at::Tensor& out, bool add) const {
    const at::Tensor in = x.contiguous(at::MemoryFormat::ChannelsLast);
    const Tiles inputs(in);
    const Tiles outputs(out);
    const std::int64_t depth = in.size(1);
    const std::int64_t width = out.size(1);
    const std::int64_t strip = weight_.size(3);
    const std::vector<float> zeros(depth);
    at::parallel_for(0, inputs.count(), least_tiles, [&](std::int64_t begin, std::int64_t end) {
        const std::int64_t groups = (end - begin + most_tiles - 1) / most_tiles;
        const std::int64_t most = (end - begin + groups - 1) / groups;
        // The spare vector keeps the 36 matrices out of the same sets of the cache.
        const std::int64_t in_pitch = most * depth + lanes;
        const std::int64_t out_pitch = most * width + lanes;
        const at::Tensor scratch = at::empty({points * (in_pitch + out_pitch)}, at::kFloat);
        auto* windows = scratch.data_ptr<float>();
        float* products = windows + points * in_pitch;
        for (std::int64_t first = begin; first < end; first += most) {
            const std::int64_t count = std::min(most, end - first);
            for (std::int64_t t = 0; t < count; ++t)
                transform_input(inputs[first + t], zeros.data(), windows + t * depth, in_pitch);
            const auto* weights = weight_.const_data_ptr<float>();
            for (int p = 0; p < points; ++p)
                for (std::int64_t k = 0; k < width; k += strip, weights += depth * strip)
                    at::native::cpublas::brgemm(count, strip, depth, depth, strip, width, false, windows + p * in_pitch,
                                                weights, products + p * out_pitch + k, false);
            for (std::int64_t t = 0; t < count; ++t)
                transform_output(products + t * width, out_pitch, bias_.const_data_ptr<float>(), add,
                                 outputs[first + t]);
        }
    });
}

} // namespace fovea::networks
