#include "torch/networks/pixel_loops.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>

namespace fovea::networks {
namespace {

FOVEA_VECTORISED void interleave(const float* __restrict planes, std::size_t area, Normalisation by,
                                 float* __restrict out) {
    for (std::size_t i = 0; i < area; ++i)
        for (std::size_t c = 0; c < 3; ++c) out[3 * i + c] = planes[c * area + i] * by.scale[c] + by.shift[c];
}

inline void maximum(const float* a, const float* b, const float* c, std::size_t size, float* __restrict out) {
    for (std::size_t i = 0; i < size; ++i) out[i] = std::max({a[i], b[i], c[i]});
}

FOVEA_VECTORISED void pool_rows(const float* in, Extent extent, std::size_t channels, float* line, float* out) {
    const std::size_t pitch = extent.width * channels;
    const auto row = [&](int y) { return in + std::clamp(y, 0, extent.height - 1) * pitch; };
    const auto column = [&](int x) { return line + std::clamp(x, 0, extent.width - 1) * channels; };
    for (int y = 0; y < extent.height; y += 2) {
        maximum(row(y - 1), row(y), row(y + 1), pitch, line);
        for (int x = 0; x < extent.width; x += 2, out += channels)
            maximum(column(x - 1), column(x), column(x + 1), channels, out);
    }
}

} // namespace

Normalisation::Normalisation(const std::vector<double>& mean, const std::vector<double>& std) {
    for (std::size_t c = 0; c < 3; ++c) {
        scale.at(c) = static_cast<float>(1 / std.at(c));
        shift.at(c) = static_cast<float>(-mean.at(c) / std.at(c));
    }
}

void Normalisation::apply(ConstBatch images, float* out) const {
    for (int i = 0; i < images.count; ++i)
        interleave(images[i].data, images.extent().area(), *this, out + i * images[i].size());
}

void max_pool(const float* in, Extent extent, std::size_t channels, float* out) {
    std::vector<float> line(extent.width * channels);
    pool_rows(in, extent, channels, line.data(), out);
}

} // namespace fovea::networks
