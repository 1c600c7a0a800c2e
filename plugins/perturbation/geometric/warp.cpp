#include "warp.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace fovea::optics {
namespace {

/// Pixels handled at once: few enough that their offsets and weights stay in the nearest cache.
constexpr int stretch = 256;

/// The source position, in pixels, of the first output pixel of a stretch, and the step to the next.
struct Line {
    float x, y, dx, dy;
};

float tent(float distance) {
    return std::max(0.0F, 1 - std::abs(distance));
}

/// Each pixel reads a 2x2 block that is clamped into the image. Its weights come from the true position, so
/// they fall to zero outside, and the border needs no branch.
FOVEA_VECTORISED void sample(ConstImage in, Line line, int count, float* out) {
    alignas(64) std::array<int, stretch> offset;
    alignas(64) std::array<float, stretch> left, right, top, bottom; // NOLINT(readability-isolate-declaration)
    const auto last_x = static_cast<float>(in.width - 2);
    const auto last_y = static_cast<float>(in.height - 2);
    for (int i = 0; i < count; ++i) {
        const float x = line.x + line.dx * static_cast<float>(i);
        const float y = line.y + line.dy * static_cast<float>(i);
        const int column = static_cast<int>(std::min(std::max(x, 0.0F), last_x));
        const int row = static_cast<int>(std::min(std::max(y, 0.0F), last_y));
        offset[i] = row * in.width + column;
        left[i] = tent(x - static_cast<float>(column));
        right[i] = tent(x - static_cast<float>(column + 1));
        top[i] = tent(y - static_cast<float>(row));
        bottom[i] = tent(y - static_cast<float>(row + 1));
    }
    // Copying neighbours in pairs is faster than the processor's gather, and leaves a loop that vectorises.
    alignas(64) std::array<float, 2 * stretch> upper, lower; // NOLINT(readability-isolate-declaration)
    for (int channel = 0; channel < ConstImage::channels; ++channel, out += in.extent().area()) {
        const float* plane = in.row(channel, 0);
        const float* below = in.row(channel, 1);
#pragma GCC unroll 8
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            std::memcpy(&upper[2 * i], plane + offset[i], 2 * sizeof(float));
            std::memcpy(&lower[2 * i], below + offset[i], 2 * sizeof(float));
        }
        for (int i = 0; i < count; ++i)
            out[i] = std::min(1.0F, top[i] * (left[i] * upper[2 * i] + right[i] * upper[2 * i + 1]) +
                                        bottom[i] * (left[i] * lower[2 * i] + right[i] * lower[2 * i + 1]));
    }
}

/// A turned row crosses the source's rows, which the processor does not foresee. That doubles the time for an image
/// that has left the cache, as those of a batch have.
void prefetch_row(ConstImage in, double row) {
    const int y = static_cast<int>(std::clamp(row, 0.0, in.height - 1.0));
    for (int channel = 0; channel < ConstImage::channels; ++channel)
        for (int x = 0; x < in.width; x += 16) __builtin_prefetch(in.row(channel, y) + x, 0, 2);
}

} // namespace

void warp(ConstImage in, const Pose& pose, Image out) {
    if (in.width < 2 || in.height < 2) throw InputError("an image must be at least 2x2 pixels to be moved");
    const double cos = std::cos(pose.rotation * std::numbers::pi / 180);
    const double sin = std::sin(pose.rotation * std::numbers::pi / 180);
    const double aspect = static_cast<double>(in.width) / in.height;
    // The matrix A in pixels, about the image's centre.
    const double xx = pose.scale_x * cos;
    const double xy = -pose.scale_y * sin * aspect;
    const double yx = pose.scale_x * sin / aspect;
    const double yy = pose.scale_y * cos;
    const double centre_x = (in.width - 1) / 2.0;
    const double centre_y = (in.height - 1) / 2.0;
    const double ahead = std::abs(yx) * centre_x + 4;
    for (int y = 0; y < in.height; ++y) {
        prefetch_row(in, yy * (y - centre_y) + centre_y + pose.shift_y * in.height + ahead);
        for (int x = 0; x < in.width; x += stretch) {
            const double u = x - centre_x;
            const double v = y - centre_y;
            const Line line{static_cast<float>(xx * u + xy * v + centre_x + pose.shift_x * in.width),
                            static_cast<float>(yx * u + yy * v + centre_y + pose.shift_y * in.height),
                            static_cast<float>(xx), static_cast<float>(yx)};
            sample(in, line, std::min(stretch, in.width - x), &out(0, y, x));
        }
    }
}

} // namespace fovea::optics
