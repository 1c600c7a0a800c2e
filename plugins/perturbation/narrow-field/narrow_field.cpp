// A handheld camera, or the setting for small pupils, sees less of the retina: a smaller stop, with black around it.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

namespace fovea::optics {
namespace {

/// The width of the stop's edge, as a share of the radius.
constexpr float softness = 0.02F;

FOVEA_VECTORISED void hide(ConstImage photograph, std::span<const double> theta, ConstImage in, Image out) {
    Disc disc(photograph);
    const auto radius = static_cast<float>(1 - theta[0]);
    const auto right = static_cast<float>(2 * theta[1]);
    const auto down = static_cast<float>(2 * theta[2]);
    // The stop also blacks out the surround and the old rim. It does so by degrees, so that the image never jumps.
    std::ranges::fill(disc.cover, clipped((1 - radius + length(right, down)) / softness));
    paint(in, disc, out, [&](int y, int x, Colour colour) {
        const float gain = 1 - smoothstep((length(disc.u[x] - right, disc.v[y] - down) - radius) * (1 / softness));
        return Colour{gain * colour.red, gain * colour.green, gain * colour.blue};
    });
}

void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    hide(in, theta, in, out);
}

std::string in_words(std::span<const double> most) {
    return "taken with a field up to " + percent(most[0]) + " narrower, such as " + rounded(45 * (1 - most[0])) +
           "° in place of 45°";
}

} // namespace

const Fault fault{"narrow-field",
                  "A smaller field of view, as of a handheld camera",
                  {{"narrowing", "Share of the diameter that is lost; up to 0.4 at strength 1", {0, 0.4}, {0, 0.9}},
                   {"offset_x",
                    "The field's shift to the right, as a share of the diameter; ±0.1 at strength 1",
                    {-0.1, 0.1},
                    {-1, 1}},
                   {"offset_y", "Likewise, downwards", {-0.1, 0.1}, {-1, 1}}},
                  in_words,
                  apply,
                  true,
                  hide};

} // namespace fovea::optics
