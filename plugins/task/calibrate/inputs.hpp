#pragma once

#include "pipeline/setup.hpp"

namespace fovea::calibrate {

struct Options : pipeline::SetupOptions {
    Value method; ///< [calibrator], which need not be fitted, unlike that of other tasks
    std::filesystem::path scores;
    std::filesystem::path apply;
    std::optional<double> sensitivity;

    static void declare(Params<Options>& params);

    bool from_images() const { return !model.is_null(); }
    bool already_fitted() const { return method.has("fitted"); }
    /// Throws an InputError if the keys contradict each other, or leave nothing to do.
    void check() const;
};

/// Throws an InputError unless the model gives a score and the data has enough healthy and diseased images.
void check_images(const pipeline::Setup& setup, const Options& options);

/// How many of the images are listed in the trained-on.sha256 beside the weights, if there is one.
std::size_t count_trained_on(const pipeline::Setup& setup);

} // namespace fovea::calibrate
