#include "tasks/search/periodic_axes.hpp"

#include <fovea/random.hpp>

#include <numeric>

namespace fovea::pipeline {
namespace {

/// No simple fraction of a range, so that it is neither a neutral value nor a whole number of turns from an end.
constexpr double inner_place = 0.618;
/// An axis is periodic if its ends are nearer to each other than this share of their distance from `inner_place`.
constexpr double nearly_closed = 0.75;
constexpr double far_more = 1.25;

/// Reddish, with slopes and a grain, so that neither a change of colour nor a turn nor a blur leaves it as it is.
Picture trial_picture(Extent extent) {
    Picture picture(extent);
    const Image image = picture;
    Random random(0);
    for (int c = 0; c < Image::channels; ++c)
        for (int y = 0; y < extent.height; ++y)
            for (int x = 0; x < extent.width; ++x)
                image(c, y, x) = static_cast<float>(0.4 - 0.15 * c + 0.2 * x / extent.width + 0.1 * y / extent.height +
                                                    0.15 * random.uniform());
    return picture;
}

/// What a perturbation makes of the trial picture.
class TrialImages {
public:
    TrialImages(const Perturbation& perturbation, StageSizes sizes)
        : perturbation_(&perturbation), at_camera_(trial_picture(perturbation.at_camera() ? sizes.camera : Extent{})),
          at_model_(trial_picture(perturbation.at_model() ? sizes.model : Extent{})) {}

    /// The values at both stages, where these axes are at these places and the others at `inner_place`.
    std::vector<float> at(const std::map<std::size_t, double>& places) const {
        std::vector point(dimensions(perturbation_->box()), inner_place);
        for (const auto& [axis, place] : places) point[axis] = place;
        const std::vector<double> theta = theta_at(perturbation_->box(), point);
        const ConstImage camera = at_camera_;
        const ConstImage model = at_model_;
        std::vector<float> values(camera.size() + model.size());
        if (perturbation_->at_camera())
            perturbation_->apply_at_camera(camera, theta, 0, {values.data(), camera.height, camera.width});
        if (perturbation_->at_model())
            perturbation_->apply_at_model(model, theta, 0, {values.data() + camera.size(), model.height, model.width});
        return values;
    }

private:
    const Perturbation* perturbation_;
    Picture at_camera_;
    Picture at_model_;
};

double image_distance(const std::vector<float>& first, const std::vector<float>& second) {
    return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                 [](double a, double b) { return std::abs(a - b); });
}

std::map<std::size_t, double> strongest_ends(const TrialImages& images, std::size_t periodic, std::size_t axes) {
    std::map<std::size_t, double> ends;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        if (axis == periodic) continue;
        const auto swing_at = [&](double end) {
            return image_distance(images.at({{axis, end}}), images.at({{axis, end}, {periodic, 0.0}}));
        };
        const double low = swing_at(0);
        const double high = swing_at(1);
        if (std::max(low, high) > far_more * std::min(low, high)) ends[axis] = high > low ? 1 : 0;
    }
    return ends;
}

} // namespace

std::vector<PeriodicAxis> find_periodic_axes(const Perturbation& perturbation, StageSizes sizes) {
    const std::size_t axes = dimensions(perturbation.box());
    const TrialImages images(perturbation, sizes);
    const std::vector<float> inner = images.at({});
    std::vector<PeriodicAxis> periodic;
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const std::vector<float> low = images.at({{axis, 0.0}});
        const std::vector<float> high = images.at({{axis, 1.0}});
        const double reach = std::max(image_distance(low, inner), image_distance(high, inner));
        if (image_distance(low, high) < nearly_closed * reach)
            periodic.push_back({axis, strongest_ends(images, axis, axes)});
    }
    return periodic;
}

} // namespace fovea::pipeline
