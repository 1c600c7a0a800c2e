#include "imaging/optics/exposure.hpp"

#include "imaging/optics/colour.hpp"
#include "numerics/vectorised.hpp"

#include <algorithm>

namespace fovea::optics {
namespace {

/// A gain and an offset, clipped to 0..1.
struct Ramp {
    float gain;
    float offset;

    Ramp(double factor, double shift) : gain(static_cast<float>(factor)), offset(static_cast<float>(shift)) {}
    float operator()(float x) const { return std::min(std::max(gain * x + offset, 0.0F), 1.0F); }
};

FOVEA_VECTORISED double sum_of(std::span<const float> values, Ramp ramp) {
    // Summed in short runs, so that float32 loses nothing even on a camera original.
    constexpr std::size_t run = 2048;
    double total = 0;
    for (std::size_t start = 0; start < values.size(); start += run) {
        const std::size_t end = std::min(start + run, values.size());
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::size_t i = start; i < end; ++i) sum += ramp(values[i]);
        total += sum;
    }
    return total;
}

FOVEA_VECTORISED void apply(std::span<const float> in, Ramp first, Ramp second, float* out) {
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = second(first(in[i]));
}

} // namespace

void expose_as_torchvision(ConstImage in, double brightness, double contrast, Image out) {
    const Ramp brighten(brightness, 0);
    double grey = 0;
    for (int channel = 0; channel < ConstImage::channels; ++channel)
        grey += luma.at(channel) * sum_of(in.plane(channel), brighten);
    apply(in.values(), brighten, Ramp(contrast, (1 - contrast) * grey / static_cast<double>(in.extent().area())),
          out.data);
}

void expose_as_kornia(ConstImage in, double brightness, double contrast, Image out) {
    apply(in.values(), Ramp(1, brightness - 1), Ramp(contrast, 0), out.data);
}

} // namespace fovea::optics
