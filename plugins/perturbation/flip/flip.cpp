#include <fovea/perturbation.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// A mirror image. Horizontally, it turns a left eye into a right one.
struct Flip {
    struct Options {
        std::string direction = "horizontal";
    };

    static void declare(Params<Options>& params) {
        params.about("A mirror image; as an augmentation, give it probability = 0.5");
        params.add("direction", &Options::direction, "Swap left and right, or top and bottom")
            .choices({"horizontal", "vertical"});
    }

    Box box() const { return {}; }
    std::string in_words() const { return options.direction == "vertical" ? "mirrored top to bottom" : "mirrored"; }

    void apply(ConstImage in, std::span<const double> /*theta*/, Image out) const {
        const bool vertical = options.direction == "vertical";
        for (int channel = 0; channel < ConstImage::channels; ++channel) {
            for (int y = 0; y < in.height; ++y) {
                const float* row = in.row(channel, y);
                if (vertical) std::copy_n(row, in.width, out.row(channel, in.height - 1 - y));
                else std::reverse_copy(row, row + in.width, out.row(channel, y));
            }
        }
    }

    void move(const Motion& motion, Image out) const { apply(motion.planes, motion.theta, out); }

    Options options;
};

} // namespace

FOVEA_PERTURBATION(Flip, "flip")
