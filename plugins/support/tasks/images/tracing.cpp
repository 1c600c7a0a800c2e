#include "tasks/images/tracing.hpp"

#include "imaging/segmentation/origins.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::pipeline {
namespace {

Picture moved_origins(const Perturbation& perturbation, const Motion& motion) {
    Picture origins(motion.planes.extent());
    perturbation.move(motion, origins);
    return origins;
}

/// With black over the top and the left, but not over the landmarks.
Picture with_smaller_eye(ConstImage photograph) {
    Picture copy(photograph);
    const Image image = copy;
    const int kept = 3 * std::min(image.height, image.width) / 10;
    for (int c = 0; c < Image::channels; ++c)
        for (int y = 0; y < image.height; ++y)
            std::fill_n(image.row(c, y), y < image.height / 2 - kept ? image.width : image.width / 2 - kept, 0.0F);
    return copy;
}

/// Whether most landmarks lie elsewhere than the perturbation says. A shadow may seem to shift one.
bool misplaces(const Perturbation& perturbation, ConstImage trial, std::span<const double> theta) {
    Picture origins = imaging::origins_in_place(trial.extent());
    if (perturbation.moves()) origins = moved_origins(perturbation, {origins, trial, theta});
    const auto landmarks = imaging::landmarks_after(trial, [&](ConstImage in) {
        Picture out(in.extent());
        perturbation.apply(in, theta, 0, out);
        return out;
    });
    return std::ranges::count_if(landmarks, [&](const imaging::Landmark& landmark) {
               const auto origin = landmark.found ? imaging::origin_at(origins, *landmark.found) : std::nullopt;
               return origin && std::hypot(origin->y - landmark.painted.y, origin->x - landmark.painted.x) >
                                    std::max(1.0, 0.004 * trial.width);
           }) > 1;
}

/// A rounded ramp has steps, so the mask would shake by a pixel or two.
bool rounds_origins(const Perturbation& perturbation, ConstImage trial, std::span<const double> theta) {
    const Picture origins = moved_origins(perturbation, {imaging::origins_in_place(trial.extent()), trial, theta});
    const std::span<const float> across = origins.view().plane(0);
    return std::ranges::max(across) > 0 &&
           std::ranges::all_of(across, [](float x) { return std::abs(255 * x - std::round(255 * x)) < 1e-4F; });
}

} // namespace

imaging::Placement required_placement(ConstImage photograph, const imaging::Fit& fit) {
    if (const std::optional<imaging::Placement> placement = imaging::placement_of(photograph, fit)) return *placement;
    throw InputError("a mask cannot be put back on its photograph, since the model's preprocessing does more than to "
                     "crop, pad and resize it\ngive model.fit in its place, and let the model do the rest and undo it");
}

void place_working_copy(WorkingCopy& working, const imaging::Fit& fit) {
    working.placement = required_placement(working.photograph, fit);
    working.cropped_by_content = imaging::may_crop_by_content(fit);
    if (!fit.preprocess) return;
    const auto other = imaging::placement_of(with_smaller_eye(working.photograph), fit);
    working.cropped_by_content =
        !other ||
        imaging::distance_between(*other, working.placement, working.photograph.extent()) > 0.02 * fit.size.width;
}

Picture origins_at_camera(const WorkingCopy& working, ConstImage changed, const imaging::Fit& fit,
                          const Perturbation& perturbation, std::span<const double> theta, std::uint64_t seed) {
    // A fault may drown the landmarks.
    const imaging::Placement placement = working.cropped_by_content
                                             ? imaging::placement_of(changed, fit).value_or(working.placement)
                                             : working.placement;
    if (!perturbation.moves() && placement == working.placement) return {};
    Picture origins = imaging::origins_in_place(changed.extent());
    if (perturbation.moves())
        origins = moved_origins(perturbation, {origins, working.photograph, theta, seed, "camera"});
    return imaging::fitted_origins(origins, working.placement, placement, fit.size);
}

Picture origins_at_model(Picture origins, ConstImage fitted, const Perturbation& perturbation,
                         std::span<const double> theta, std::uint64_t seed) {
    if (!perturbation.at_model() || !perturbation.moves()) return origins;
    if (origins.extent().area() == 0) origins = imaging::origins_in_place(fitted.extent());
    return moved_origins(perturbation, {origins, fitted, theta, seed, "model"});
}

void require_known_motion(const Perturbation& perturbation, Extent size) {
    Picture trial(size);
    std::ranges::fill(trial.view().values(), 0.3F);
    for (const double share : {0.03, 0.8}) {
        const std::vector<double> theta = theta_at(perturbation.box(), std::vector(perturbation.box().size(), share));
        if (perturbation.moves() && rounds_origins(perturbation, trial, theta))
            throw InputError(perturbation.title() + " rounds the image to 8 bits, so a mask cannot follow it exactly\n"
                                                    "let it work on the floats that it is given");
        if (!misplaces(perturbation, trial, theta)) continue;
        throw InputError(perturbation.title() +
                         (perturbation.moves()
                              ? " moves the picture otherwise than it says\nlet it only move pixels, and put a change "
                                "of light in another step of a chain"
                              : " moves the picture, but does not say where to, so the mask cannot follow\ngive it "
                                "moves = true; a plugin needs a function `move`"));
    }
}

} // namespace fovea::pipeline
