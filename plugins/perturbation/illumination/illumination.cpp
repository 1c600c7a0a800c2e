#include "imaging/optics/exposure.hpp"
#include "imaging/optics/side.hpp"

namespace {

using namespace fovea;

/// A flash that is too bright or too dim, and a picture that is too hard or too flat.
struct Illumination {
    struct Options {
        double strength = 0.1;
        std::string convention = "torchvision";
        std::optional<Range> brightness, contrast;
    };

    static void declare(Params<Options>& params) {
        params.about("Brightness and contrast");
        params.add("strength", &Options::strength, "g: brightness and contrast within 1 ± g").range(0, 1);
        params
            .add("convention", &Options::convention,
                 "torchvision multiplies by the brightness and scales contrast about the mean; Kornia adds it and "
                 "scales about 0")
            .choices({"torchvision", "kornia"});
        params.add("brightness", &Options::brightness, "Its range, whatever the strength; one number fixes it")
            .range(0, 100);
        params.add("contrast", &Options::contrast, "Likewise").range(0, 100);
    }

    Box box() const {
        return {optics::side("brightness", options.brightness, 1, options.strength),
                optics::side("contrast", options.contrast, 1, options.strength)};
    }

    bool nested() const { return true; }

    std::string in_words() const {
        return "changed in brightness or contrast by up to " + optics::percent(optics::reach_of(box(), 1));
    }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        if (options.convention == "kornia") optics::expose_as_kornia(in, theta[0], theta[1], out);
        else optics::expose_as_torchvision(in, theta[0], theta[1], out);
    }

    Options options;
};

} // namespace

FOVEA_PERTURBATION(Illumination, "illumination")
