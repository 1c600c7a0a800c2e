#include "imaging/optics/blur.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace fovea::optics {
namespace {

/// Pixels summed at once, in registers.
constexpr int block = 56;
/// Spelt out as vectors, because the compiler would otherwise keep the sums in memory.
constexpr int lanes = 8;
using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;

double tent(double distance) {
    return std::max(0.0, 1 - std::abs(distance));
}

/// `centre` is the row's first pixel in a plane padded with zeros, so that no tap or block leaves it.
FOVEA_VECTORISED void correlate_row(const float* centre, std::ptrdiff_t stride, std::span<const Tap> taps, int width,
                                    float* out) {
    for (int x = 0; x < width; x += block) {
        std::array<Lanes, block / lanes> totals{};
        for (const Tap& tap : taps) {
            const float* source = centre + tap.row * stride + tap.column + x;
            for (Lanes& total : totals) {
                Lanes values;
                std::memcpy(&values, source, sizeof(values));
                total += tap.weight * values;
                source += lanes;
            }
        }
        std::array<float, block> sums;
        std::memcpy(sums.data(), totals.data(), sizeof(sums));
        for (float& sum : sums) sum = std::min(std::max(sum, 0.0F), 1.0F);
        if (x + block <= width) std::copy_n(sums.begin(), block, out + x);
        else std::copy_n(sums.begin(), width - x, out + x);
    }
}

} // namespace

std::vector<Tap> motion_kernel(int size, double angle, double direction) {
    if (size == 1) return {{0, 0, 1}};
    const int radius = size / 2;
    const double cos = std::cos(angle * std::numbers::pi / 180);
    const double sin = std::sin(angle * std::numbers::pi / 180);
    const auto weight_at = [&](int i) {
        return i < 0 || i >= size ? 0 : (1 + direction) / 2 - direction * i / (size - 1);
    };

    std::vector<Tap> taps;
    double total = 0;
    for (int row = -radius; row <= radius; ++row) {
        for (int column = -radius; column <= radius; ++column) {
            const double along = radius + column * cos - row * sin;
            const int before = static_cast<int>(std::floor(along));
            const double weight =
                tent(column * sin + row * cos) * std::lerp(weight_at(before), weight_at(before + 1), along - before);
            if (weight < 1e-12) continue;
            taps.push_back({column, row, static_cast<float>(weight)});
            total += weight;
        }
    }
    for (Tap& tap : taps) tap.weight = static_cast<float>(tap.weight / total);
    return taps;
}

void correlate(ConstImage in, std::span<const Tap> taps, Image out) {
    int radius = 0;
    for (const Tap& tap : taps) radius = std::max({radius, std::abs(tap.column), std::abs(tap.row)});
    const std::ptrdiff_t stride = in.width + 2 * radius;
    std::vector<float> padded(stride * (in.height + 2 * radius) + block);
    float* origin = padded.data() + radius * stride + radius;
    for (int channel = 0; channel < ConstImage::channels; ++channel) {
        for (int y = 0; y < in.height; ++y) std::copy_n(in.row(channel, y), in.width, origin + y * stride);
        for (int y = 0; y < in.height; ++y)
            correlate_row(origin + y * stride, stride, taps, in.width, out.row(channel, y));
    }
}

PlaneBlur::PlaneBlur(Extent extent, double sigma) : extent_(extent), radius_(static_cast<int>(std::lround(3 * sigma))) {
    if (radius_ == 0) return;
    const auto height_at = [&](int offset) { return std::exp(-0.5 * std::pow(offset / sigma, 2)); };
    double total = 0;
    for (int offset = -radius_; offset <= radius_; ++offset) total += height_at(offset);
    for (int offset = -radius_; offset <= radius_; ++offset) {
        const auto weight = static_cast<float>(height_at(offset) / total);
        across_.push_back({offset, 0, weight});
        down_.push_back({0, offset, weight});
    }
    row_.resize(extent.width + 2 * radius_ + block);
    rows_.resize(Extent{extent.height + 2 * radius_, extent.width}.area() + block);
}

void PlaneBlur::operator()(std::span<float> plane) {
    if (radius_ == 0) return;
    const int width = extent_.width;
    const auto start = [&](int y) { return static_cast<std::size_t>(y) * width; };
    for (int y = 0; y < extent_.height; ++y) {
        std::copy_n(&plane[start(y)], width, &row_[radius_]);
        correlate_row(&row_[radius_], 0, across_, width, &rows_[start(y + radius_)]);
    }
    for (int y = 0; y < extent_.height; ++y)
        correlate_row(&rows_[start(y + radius_)], width, down_, width, &plane[start(y)]);
}

} // namespace fovea::optics
