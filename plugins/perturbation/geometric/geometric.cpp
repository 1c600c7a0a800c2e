#include "imaging/optics/side.hpp"
#include "warp.hpp"

namespace {

using namespace fovea;

/// A camera that is turned, off centre, or nearer or further than it should be.
class Geometric {
public:
    struct Options {
        double strength = 0.05;
        std::string scaling = "per-axis";
        std::optional<Range> rotation, shift_x, shift_y, scale_x, scale_y, scale;
    };

    static void declare(Params<Options>& params) {
        params.about("Rotation, shift and zoom");
        params
            .add("strength", &Options::strength,
                 "g: rotation within ±180g degrees, shifts within ±g of the size, scales within 1 ± g")
            .range(0, 1);
        params
            .add("scaling", &Options::scaling,
                 "A scale for each axis, one for both, or none (which keeps the cup-to-disc ratio)")
            .choices({"per-axis", "uniform", "none"});
        params.add("rotation", &Options::rotation, "In degrees, whatever the strength; one number fixes it")
            .range(-360, 360);
        params.add("shift_x", &Options::shift_x, "As a share of the width").range(-1, 1);
        params.add("shift_y", &Options::shift_y, "As a share of the height").range(-1, 1);
        params.add("scale_x", &Options::scale_x, "Of the field of view; above 1 the eye looks smaller").range(0, 100);
        params.add("scale_y", &Options::scale_y, "Likewise").range(0, 100);
        params.add("scale", &Options::scale, "For both axes, with scaling = \"uniform\"").range(0, 100);
    }

    explicit Geometric(Options options) : options_(std::move(options)) {
        if ((options_.scale_x || options_.scale_y) && options_.scaling != "per-axis")
            throw InputError(R"(scale_x and scale_y need scaling = "per-axis")");
        if (options_.scale && options_.scaling != "uniform") throw InputError(R"(scale needs scaling = "uniform")");
    }

    Box box() const {
        using optics::side;
        const double g = options_.strength;
        Box box{side("rotation", options_.rotation, 0, 180 * g, "°"), side("shift_x", options_.shift_x, 0, g),
                side("shift_y", options_.shift_y, 0, g)};
        if (options_.scaling == "uniform") box.push_back(side("scale", options_.scale, 1, g));
        if (options_.scaling == "per-axis")
            box.insert(box.end(), {side("scale_x", options_.scale_x, 1, g), side("scale_y", options_.scale_y, 1, g)});
        return box;
    }

    bool nested() const { return true; }

    std::string in_words() const {
        const Box sides = box();
        const double turn = optics::reach_of(std::span(sides).first(1), 0);
        const double shift = optics::reach_of(std::span(sides).subspan(1, 2), 0);
        const double zoom = optics::reach_of(std::span(sides).subspan(3), 1);
        std::vector<std::string> parts;
        if (turn > 0) parts.push_back("turned by up to " + optics::rounded(turn) + "°");
        if (shift > 0) parts.push_back("shifted by up to " + optics::percent(shift));
        if (zoom > 0) parts.push_back("zoomed by up to " + optics::percent(zoom));
        std::string words = parts.empty() ? "as it was taken" : parts.front();
        for (std::size_t i = 1; i < parts.size(); ++i) words += (i + 1 < parts.size() ? ", " : " and ") + parts[i];
        return words;
    }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        const bool scaled = theta.size() > 3;
        optics::warp(in, {theta[0], theta[1], theta[2], scaled ? theta[3] : 1, scaled ? theta.back() : 1}, out);
    }

    void move(const Motion& motion, Image out) const { apply(motion.planes, motion.theta, out); }

private:
    Options options_;
};

} // namespace

FOVEA_PERTURBATION(Geometric, "geometric")
