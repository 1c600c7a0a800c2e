#include "tasks/images/augmenter.hpp"

#include "numerics/box/steps.hpp"

#include <fovea/random.hpp>

namespace fovea::pipeline {

Augmenter::Augmenter(std::vector<Perturbation> augmentations)
    : augmentations_(std::move(augmentations)), at_camera_(box::steps_at_camera(augmentations_)) {}

Augmenter::Draw Augmenter::draw(std::uint64_t seed) const {
    Draw steps;
    Random random(seed);
    for (std::size_t index = 0; index < augmentations_.size(); ++index) {
        const Perturbation& augmentation = augmentations_[index];
        if (random.uniform() >= augmentation.options()["probability"].value_or(1.0)) continue;
        std::vector<double> point(dimensions(augmentation.box()));
        for (double& coordinate : point) coordinate = random.uniform();
        steps.push_back({index, theta_at(augmentation.box(), point), random.bits()});
    }
    return steps;
}

Picture Augmenter::apply(const Loaded& image, const imaging::Fit& fit, const Draw& draw) const {
    Picture picture = at_camera(draw) ? image.working.photograph : image.picture;
    const auto change = [&](const Step& step, decltype(&Perturbation::apply) part) {
        Picture changed(picture.extent());
        (augmentations_[step.index].*part)(picture, step.theta, step.seed, changed);
        picture = std::move(changed);
    };
    for (const Step& step : draw)
        if (step.index < at_camera_) change(step, &Perturbation::apply_at_camera);
    if (at_camera(draw)) picture = fit_working_copy(image, fit, picture);
    for (const Step& step : draw)
        if (step.index + 1 >= at_camera_ && augmentations_[step.index].at_model())
            change(step, &Perturbation::apply_at_model);
    return picture;
}

} // namespace fovea::pipeline
