#include <fovea/perturbation.hpp>

#include <algorithm>
#include <atomic>
#include <numbers>

namespace {

using namespace fovea;

/// A round light that circles the image. Its angle is in radians, and nothing says that it is an angle.
struct Lamp {
    struct Options {
        int flickers_every = 0;
    };

    static void declare(Params<Options>& params) {
        params.add("flickers_every", &Options::flickers_every, "One call in so many is a little darker");
    }

    explicit Lamp(Options given) : options(given) {}

    static Box box() { return {{"light", 0, 0.4}, {"place", 0, 2 * std::numbers::pi}, {"width", 0.2, 0.3}}; }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        const double flicker = options.flickers_every > 0 && ++calls % options.flickers_every == 0 ? 0.01 : 0;
        for (int y = 0; y < in.height; ++y) {
            for (int x = 0; x < in.width; ++x) {
                const double away = std::hypot(2 * (x + 0.5) / in.width - 1 - 0.8 * std::cos(theta[1]),
                                               2 * (y + 0.5) / in.height - 1 - 0.8 * std::sin(theta[1])) /
                                    theta[2];
                const auto light = static_cast<float>(theta[0] * std::exp(-away * away) - flicker);
                for (int c = 0; c < Image::channels; ++c) out(c, y, x) = std::clamp(in(c, y, x) + light, 0.0F, 1.0F);
            }
        }
    }

    Options options;
    mutable std::atomic<int> calls = 0;
};

} // namespace

FOVEA_PERTURBATION(Lamp, "lamp")
