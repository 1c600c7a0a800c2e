// Peli and Peli (IEEE TMI 8, 1989) model a cataract as a cloud: part of the retina's light passes, and a veil takes the
// place of the rest. Here the veil is the photograph's own mean colour, a little paler, as the camera's exposure would
// leave it. The blur of what passes, and a lens that absorbs blue, are additions.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <numeric>

namespace fovea::optics {
namespace {

/// The sigma of the blur under a whole veil, as a share of the diameter.
constexpr double blur_of_veil = 0.004;

FOVEA_VECTORISED double sum_within(const Disc& disc, std::span<const float> plane) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (std::size_t i = 0; i < plane.size(); ++i) total += disc.cover[i] * plane[i];
    return total;
}

Colour scattered_light(ConstImage in, const Disc& disc) {
    const double area = std::reduce(disc.cover.begin(), disc.cover.end(), 1e-9);
    const auto mean = [&](int channel) { return static_cast<float>(sum_within(disc, in.plane(channel)) / area); };
    const Colour colour{mean(0), mean(1), mean(2)};
    const float white = std::max({colour.red, colour.green, colour.blue});
    return {std::lerp(colour.red, white, 0.25F), std::lerp(colour.green, white, 0.25F),
            std::lerp(colour.blue, white, 0.25F)};
}

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    const Disc disc(in);
    const auto veil = static_cast<float>(theta[0]);
    // The lens's optical density in green is taken as a quarter of that in blue, and in red as none.
    const auto blue = static_cast<float>(1 - theta[1]);
    const float green = std::pow(blue, 0.25F);
    const Colour light = scattered_light(in, disc);
    blur_disc(in, disc, blur_of_veil * veil, out);
    paint(out, disc, out, [=](int /*y*/, int /*x*/, Colour colour) {
        return Colour{colour.red + veil * (light.red - colour.red),
                      green * (colour.green + veil * (light.green - colour.green)),
                      blue * (colour.blue + veil * (light.blue - colour.blue))};
    });
}

std::string in_words(std::span<const double> most) {
    return "hazy, as through a cataract that takes up to " + percent(most[0]) + " of the contrast";
}

} // namespace

const Fault fault{"haze",
                  "The veil, blur and yellowing of a cataract",
                  {{"veil", "Share of the light that is scattered; up to 0.7 at strength 1", {0, 0.7}, {0, 1}},
                   {"yellowing", "Share of the blue that is absorbed; up to 0.5 at strength 1", {0, 0.5}, {0, 1}}},
                  in_words,
                  apply};

} // namespace fovea::optics
