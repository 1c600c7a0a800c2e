// Perturbations that follow one another, as a chain's steps or as augmentations.
#pragma once

#include <fovea/perturbation.hpp>

namespace fovea::box {

/// How many of the steps, from the first, act before the fit. The order is kept, so a step that precedes one at the
/// camera acts there too. Of these, only the last may have a part after the fit.
inline std::size_t steps_at_camera(std::span<const Perturbation> steps) {
    std::size_t count = steps.size();
    while (count > 0 && !steps[count - 1].at_camera()) --count;
    for (std::size_t i = 0; i + 1 < count; ++i)
        if (steps[i].options()["stage"] == "model" || (steps[i].at_camera() && steps[i].at_model()))
            throw InputError(steps[i].title() + " acts after the fit, so it cannot come before " +
                             steps[count - 1].title() +
                             ", which acts at the camera\nswap them, or give both one `stage`");
    return count;
}

/// For whoever applies a perturbation every time.
inline void refuse_probability(const Perturbation& perturbation) {
    if (perturbation.options()["probability"].value_or(1.0) < 1)
        throw InputError("`probability` of " + perturbation.title() +
                         " applies only to an [[augmentation]]\nleave it out");
}

} // namespace fovea::box
