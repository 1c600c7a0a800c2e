#include "imaging/optics/colour.hpp"
#include "imaging/optics/exposure.hpp"
#include "imaging/optics/side.hpp"

namespace {

using namespace fovea;

/// Another camera, or another retina's pigment: torchvision's four adjustments, always in this order.
struct ColourJitter {
    struct Options {
        double strength = 0.2;
        std::optional<Range> brightness, contrast, saturation, hue;
    };

    static void declare(Params<Options>& params) {
        params.about("Brightness, contrast, saturation and hue");
        params
            .add("strength", &Options::strength, "g: brightness, contrast and saturation within 1 ± g, hue within ±g/4")
            .range(0, 1);
        params.add("brightness", &Options::brightness, "Its range, whatever the strength; one number fixes it")
            .range(0, 100);
        params.add("contrast", &Options::contrast, "Likewise").range(0, 100);
        params.add("saturation", &Options::saturation, "Likewise; 0 is grey").range(0, 100);
        params.add("hue", &Options::hue, "Likewise, in turns of the colour wheel").range(-0.5, 0.5);
    }

    Box box() const {
        using optics::side;
        const double g = options.strength;
        return {side("brightness", options.brightness, 1, g), side("contrast", options.contrast, 1, g),
                side("saturation", options.saturation, 1, g), side("hue", options.hue, 0, g / 4)};
    }

    bool nested() const { return true; }

    std::string in_words() const {
        const Box sides = box();
        return "changed in brightness, contrast or saturation by up to " +
               optics::percent(optics::reach_of(std::span(sides).first(3), 1)) + ", and in hue by up to " +
               optics::rounded(360 * optics::reach_of(std::span(sides).last(1), 0)) + "°";
    }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        optics::expose_as_torchvision(in, theta[0], theta[1], out);
        if (theta[2] != 1) optics::saturate(out, theta[2]);
        if (theta[3] != 0) optics::turn_hue(out, theta[3]);
    }

    Options options;
};

} // namespace

FOVEA_PERTURBATION(ColourJitter, "colour-jitter")
