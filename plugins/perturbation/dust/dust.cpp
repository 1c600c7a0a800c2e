// The retinal artifacts of Shen et al. (IEEE TMI 40, 2021): soft round spots at random places. Dust on the front lens
// reflects the flash and is pale, like an exudate. Dust further in casts a shadow, like a haemorrhage.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

#include <fovea/random.hpp>

namespace fovea::optics {
namespace {

constexpr int specks = 12;

/// In the disc's coordinates.
struct Speck {
    float u;
    float v;
    float radius;
    float level;
};

void draw(const Speck& speck, float opacity, const Disc& disc, Image out) {
    const auto first = [](const std::vector<float>& coordinates, float from) {
        return static_cast<int>(std::ranges::lower_bound(coordinates, from) - coordinates.begin());
    };
    const int left = first(disc.u, speck.u - speck.radius);
    const int right = first(disc.u, speck.u + speck.radius);
    const int bottom = first(disc.v, speck.v + speck.radius);
    for (int y = first(disc.v, speck.v - speck.radius); y < bottom; ++y) {
        for (int x = left; x < right; ++x) {
            const float away = length(disc.u[x] - speck.u, disc.v[y] - speck.v) / speck.radius;
            const float share = disc.cover[y * disc.u.size() + x] * opacity * smoothstep(2 * (1 - away));
            for (int c = 0; c < Image::channels; ++c)
                out(c, y, x) = clipped(out(c, y, x) + share * (speck.level - out(c, y, x)));
        }
    }
}

void apply(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out) {
    const Disc disc(in);
    std::ranges::copy(in.values(), out.data);
    Random random(seed);
    for (int i = 0; i < specks; ++i) {
        const double distance = 0.9 * std::sqrt(random.uniform());
        const double angle = 2 * std::numbers::pi * random.uniform();
        const double radius = theta[1] / 100 * random.uniform(0.5, 1.5);
        draw({static_cast<float>(distance * std::cos(angle)), static_cast<float>(distance * std::sin(angle)),
              static_cast<float>(radius), i % 3 == 2 ? 0.0F : 1.0F},
             static_cast<float>(theta[0]), disc, out);
    }
}

std::string in_words(std::span<const double> most) {
    return "spotted by a dozen specks of dust on the lens, up to " + percent(most[0]) + " opaque";
}

} // namespace

const Fault fault{"dust",
                  "Pale and dark specks of dust on the lens, at places drawn from the seed",
                  {{"opacity", "Of a speck's middle; up to 0.5 at strength 1", {0, 0.5}, {0, 1}},
                   {"speck", "Their mean width, in percent of the diameter; 2 to 8", {2, 8}, {0.1, 50}, {}, "%"}},
                  in_words,
                  apply};

} // namespace fovea::optics
