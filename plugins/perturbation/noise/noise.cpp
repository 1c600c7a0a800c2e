// A sensor's noise, whose variance has a constant part and one that grows with the signal (Foi et al., IEEE TIP 17,
// 2008). It is stated for a disc of 512 pixels, and scaled so that the same is left of it at any other size.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <fovea/random.hpp>

namespace fovea::optics {
namespace {

constexpr double stated_diameter = 512;

/// Nearly standard normal: the sum of the four bytes of a hash (Wellons's lowbias32). Unlike a generator's numbers,
/// these do not depend on each other, so they vectorise.
float normal_at(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15U)) * 0x846ca68bU;
    bits ^= bits >> 16U;
    const std::uint32_t pairs = (bits & 0xff00ffU) + ((bits >> 8U) & 0xff00ffU);
    const auto sum = static_cast<std::int32_t>((pairs & 0xffffU) + (pairs >> 16U));
    constexpr float per_deviation = 1 / 147.80054F;
    return static_cast<float>(sum - 510) * per_deviation;
}

FOVEA_VECTORISED void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) {
    const Disc disc(in);
    const int grain = std::max(1, static_cast<int>(std::lround(disc.diameter / stated_diameter)));
    const double scale = disc.diameter / (stated_diameter * grain);
    const auto read = static_cast<float>(std::pow(scale * theta[0], 2));
    const auto shot = static_cast<float>(std::pow(scale * theta[1], 2));
    const auto start = static_cast<std::uint32_t>(Random(seed).bits());
    std::vector<std::uint32_t> across(in.width);
    std::vector<std::uint32_t> down(in.height);
    for (int x = 0; x < in.width; ++x) across[x] = 3 * (x / grain);
    for (int y = 0; y < in.height; ++y) down[y] = start + 3 * (y / grain * in.width);
    paint(in, disc, out, [&](int y, int x, Colour colour) {
        const auto noisy = [&](float value, std::uint32_t channel) {
            return value + std::sqrt(read + shot * clipped(value)) * normal_at(down[y] + across[x] + channel);
        };
        return Colour{noisy(colour.red, 0), noisy(colour.green, 1), noisy(colour.blue, 2)};
    });
}

std::string in_words(std::span<const double> most) {
    return "grainy, as from a dim flash or a cheap sensor, by up to " +
           percent(std::hypot(most[0], most[1] * std::sqrt(0.5))) + " of white in the midtones";
}

} // namespace

const Fault fault{"noise",
                  "A sensor's noise, in a pattern drawn from the seed",
                  {{"read_noise",
                    "Standard deviation at any brightness, where white is 1; up to 0.04 at strength 1",
                    {0, 0.04},
                    {0, 1}},
                   {"shot_noise",
                    "That of the part which grows with the light, at white; up to 0.08 at strength 1",
                    {0, 0.08},
                    {0, 1}}},
                  in_words,
                  apply};

} // namespace fovea::optics
