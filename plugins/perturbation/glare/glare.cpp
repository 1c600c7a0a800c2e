// A camera that is off the pupil's centre catches the flash's reflection from the iris. The crescent is what a copy of
// the disc, moved away from that side, leaves uncovered.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <numbers>

namespace fovea::optics {
namespace {

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    const Disc disc(in);
    const auto brightness = static_cast<float>(theta[0]);
    const auto depth = static_cast<float>(2 * theta[1]);
    const auto angle = static_cast<float>(theta[2] * std::numbers::pi / 180);
    const float right = depth * std::cos(angle);
    const float up = depth * std::sin(angle);
    paint(in, disc, out, [&](int y, int x, Colour colour) {
        const float within = clipped((length(disc.u[x] + right, disc.v[y] - up) - 1) / depth);
        const float light = brightness * within * within;
        return Colour{colour.red + light, colour.green + light, colour.blue + 0.75F * light};
    });
}

std::string in_words(std::span<const double> most) {
    return "flared by a crescent at the rim, up to " + percent(most[0]) + " as bright as white";
}

} // namespace

const Fault fault{
    "glare",
    "A bright crescent at the rim, from a camera that is off the pupil's centre",
    {{"glare", "Brightness added at the rim, where white is 1; up to 1 at strength 1", {0, 1}, {0, 10}},
     {"reach", "How far in it reaches, as a share of the diameter; 0.1 to 0.3", {0.1, 0.3}, {0.01, 1}, {}},
     {"direction", "Its side, in degrees anticlockwise from the right; ±180", {-180, 180}, {-360, 360}, {}, "°"}},
    in_words,
    apply};

} // namespace fovea::optics
