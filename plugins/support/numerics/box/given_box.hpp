#pragma once

#include <fovea/perturbation.hpp>

namespace fovea::box {

/// One parameter, as the config gives it.
struct Side {
    std::string name;
    Range range;
    std::optional<double> neutral;
    std::string unit;

    static void declare(Params<Side>& params);
};

/// The keys of a perturbation whose code is the user's, and whose box the config therefore gives. That code never
/// sees the strength, so the boxes nest.
struct GivenBox {
    std::vector<Side> box;
    std::optional<double> strength;
    bool smooth = true;
    std::optional<bool> moves;

    template <class Options> static void declare_box(Params<Options>& params) {
        params.add("box", &GivenBox::box, "Its parameters, in the order that it takes them; none for a filter");
        params.add("strength", &GivenBox::strength, "Scales each range about its neutral value").min(0);
        params.add("smooth", &GivenBox::smooth,
                   "False if the image can jump as a parameter moves; then none is robust");
        params.add("moves", &GivenBox::moves, "True if it only moves or blacks out pixels; then a mask moves likewise");
    }

    /// The box at its strength.
    Box scaled() const;
};

} // namespace fovea::box
