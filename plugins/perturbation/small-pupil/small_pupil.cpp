// A narrow pupil blocks the ring of the flash, which leaves a shadow, mostly on the macula. It is a Gaussian spot, as
// in the light transmission disturbance of Shen et al. (IEEE TMI 40, 2021).
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

namespace fovea::optics {
namespace {

/// 1 at `centre`, and a half at half of `width` from there. Both are shares of the diameter.
std::vector<float> bell(std::vector<float> coordinates, double centre, double width) {
    for (float& each : coordinates) each = static_cast<float>(std::exp2(-std::pow((each - 2 * centre) / width, 2)));
    return coordinates;
}

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    const Disc disc(in);
    const auto shadow = static_cast<float>(theta[0]);
    const std::vector<float> across = bell(disc.u, theta[2], theta[1]);
    const std::vector<float> down = bell(disc.v, theta[3], theta[1]);
    paint(in, disc, out, [&](int y, int x, Colour colour) {
        const float gain = 1 - shadow * down[y] * across[x];
        return Colour{gain * colour.red, gain * colour.green, gain * colour.blue};
    });
}

std::string in_words(std::span<const double> most) {
    return "shadowed near its centre, as through a small pupil, and up to " + percent(most[0]) + " darker there";
}

} // namespace

const Fault fault{
    "small-pupil",
    "The shadow that a small pupil leaves near the centre",
    {{"shadow", "Share of the brightness lost in its middle; up to 0.9 at strength 1", {0, 0.9}, {0, 1}},
     {"width", "Its width at half that depth, as a share of the diameter; 0.3 to 0.5", {0.3, 0.5}, {0.01, 2}, {}},
     {"offset_x", "Its place right of the centre, as a share of the diameter; ±0.25", {-0.25, 0.25}, {-1, 1}, {}},
     {"offset_y", "Likewise, below it; ±0.1", {-0.1, 0.1}, {-1, 1}, {}}},
    in_words,
    apply};

} // namespace fovea::optics
