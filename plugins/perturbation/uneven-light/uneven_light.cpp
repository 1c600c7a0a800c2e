// The light transmission disturbance of Shen et al. (IEEE TMI 40, 2021), as a slope of the light, not a spot.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <utility>

namespace fovea::optics {
namespace {

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    Disc disc(in);
    std::vector<float> across = disc.u;
    std::vector<float> down = disc.v;
    for (float& u : across) u = gain_of(theta[0] + theta[1] * u);
    for (float& v : down) v = gain_of(theta[2] * v);
    // Less light darkens the whole frame, lest a bright line be left on the rim. More brightens only the disc.
    const std::vector<float> cover = std::exchange(disc.cover, std::vector<float>(disc.cover.size(), 1));
    paint(in, disc, out, [&](int y, int x, Colour colour) {
        const float light = down[y] * across[x];
        const float gain = std::min(light, 1 + cover[y * in.width + x] * (light - 1));
        return Colour{gain * colour.red, gain * colour.green, gain * colour.blue};
    });
}

std::string in_words(std::span<const double> most) {
    return "given up to " + rounded(std::exp2(most[0])) + " times too much or too little light, and up to " +
           rounded(std::exp2(2 * std::max(most[1], most[2]))) + " times as much on one side as on the other";
}

} // namespace

const Fault fault{
    "uneven-light",
    "Too much or too little light, and more on one side than on the other",
    {{"exposure", "Stops of light gained at the centre; ±2.5 at strength 1", {-2.5, 2.5}, {-10, 10}, 0, " stops"},
     {"slope_x", "Stops gained from there to the right rim; ±2 at strength 1", {-2, 2}, {-10, 10}, 0, " stops"},
     {"slope_y", "Likewise, to the bottom", {-2, 2}, {-10, 10}, 0, " stops"}},
    in_words,
    apply};

} // namespace fovea::optics
