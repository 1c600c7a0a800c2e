// Cameras differ in their white balance, their tone curve and how vivid they make a colour. These follow in that order.
#include "imaging/optics/colour.hpp"
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

namespace fovea::optics {
namespace {

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    const float red = gain_of(theta[0]);
    const float blue = gain_of(theta[1]);
    const auto saturation = static_cast<float>(theta[2]);
    const auto lift = static_cast<float>(4 * theta[3]);
    const auto toned = [=](float value) { return value + lift * value * (1 - value); };
    paint(in, Disc(in), out, [=](int /*y*/, int /*x*/, Colour colour) {
        colour = {toned(clipped(red * colour.red)), toned(colour.green), toned(clipped(blue * colour.blue))};
        const float grey = luma[0] * colour.red + luma[1] * colour.green + luma[2] * colour.blue;
        return Colour{colour.red + saturation * (colour.red - grey), colour.green + saturation * (colour.green - grey),
                      colour.blue + saturation * (colour.blue - grey)};
    });
}

std::string in_words(std::span<const double> most) {
    return "coloured as by another camera, with red changed by up to " + percent(gain_of(most[0]) - 1) +
           " and blue by up to " + percent(gain_of(most[1]) - 1);
}

} // namespace

const Fault fault{
    "camera-colour",
    "Another camera's white balance, saturation and tone curve",
    {{"red", "Stops of red light gained; ±0.8 at strength 1", {-0.8, 0.8}, {-10, 10}, 0, " stops"},
     {"blue", "Stops of blue light gained; ±1.6 at strength 1", {-1.6, 1.6}, {-10, 10}, 0, " stops"},
     {"vividness", "Share of the saturation gained; ±0.3 at strength 1", {-0.3, 0.3}, {-1, 10}},
     {"midtones", "Brightness added to middle grey, where white is 1; ±0.1 at strength 1", {-0.1, 0.1}, {-0.25, 0.25}}},
    in_words,
    apply};

} // namespace fovea::optics
