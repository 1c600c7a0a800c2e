#include "imaging/optics/blur.hpp"
#include "imaging/optics/side.hpp"

#include <algorithm>

namespace {

using namespace fovea;

/// A hand or an eye that moves during the exposure. Its box does not hold the sharp image, so its boxes do not nest.
class MotionBlur {
public:
    struct Options {
        int strength = 5;
        std::optional<Range> angle, direction, length;
    };

    static void declare(Params<Options>& params) {
        params.about("A straight streak of blur, as from a shaking hand");
        params.add("strength", &Options::strength, "The streak's length in pixels of the model's input; odd")
            .range(1, 255);
        params
            .add("angle", &Options::angle, "In degrees; by default ±90, which holds every kernel. One number fixes it")
            .range(-360, 360);
        params.add("direction", &Options::direction, "Which end of the streak weighs more; by default ±1").range(-1, 1);
        params
            .add("length", &Options::length,
                 "In place of the strength: every odd length from one to another, as in [3, 9]")
            .range(1, 255);
    }

    explicit MotionBlur(Options options) : options_(options) {
        if (options_.strength % 2 == 0)
            throw InputError("its strength is the size of a kernel, so it must be odd, not " +
                             std::to_string(options_.strength));
        if (options_.length && (std::fmod(options_.length->low, 2) != 1 || std::fmod(options_.length->high, 2) != 1))
            throw InputError("its length is the size of a kernel, so both ends must be odd\nas in [3, 9]");
    }

    Box box() const {
        // Half a turn with the direction reversed gives the same kernel, so half the circle is enough if the
        // directions are symmetric.
        const Parameter direction = optics::side("direction", options_.direction, 0, 1);
        const bool folded = !options_.angle && direction.low == -direction.high;
        Parameter angle = optics::side("angle", options_.angle, 0, folded ? 90 : 180, "°");
        if (folded) angle.whole = Range{-180, 180};
        if (!options_.length) return {angle, direction};
        return {angle, direction, {"length", options_.length->low, options_.length->high, "px"}};
    }

    bool smooth() const { return !options_.length || options_.length->low == options_.length->high; }

    std::string in_words() const {
        return "streaked by a movement of " +
               (options_.length ? "up to " + optics::rounded(options_.length->high)
                                : optics::rounded(options_.strength)) +
               " px";
    }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        optics::correlate(
            in, optics::motion_kernel(options_.length ? length_at(theta[2]) : options_.strength, theta[0], theta[1]),
            out);
    }

private:
    /// Each odd length has an equal share of the range, and lies within its own.
    int length_at(double value) const {
        const auto [low, high] = *options_.length;
        const double steps = (high - low) / 2;
        const double step = steps == 0 ? 0 : std::floor((value - low) / (high - low) * (steps + 1));
        return static_cast<int>(low + 2 * std::clamp(step, 0.0, steps));
    }

    Options options_;
};

} // namespace

FOVEA_PERTURBATION(MotionBlur, "motion-blur")
