#pragma once

#include "tasks/pipeline/setup.hpp"

namespace fovea::calibrate {

struct Options : pipeline::SetupOptions {
    Value method; ///< [calibrator], which need not be fitted, unlike that of other tasks
    std::filesystem::path scores;
    std::filesystem::path apply;
    std::optional<double> sensitivity;
    std::optional<double> confidence;

    static void declare(Params<Options>& params);

    bool from_images() const { return !model.is_null(); }
    bool already_fitted() const { return method.has("fitted"); }
    /// Throws an InputError if the keys contradict each other, or leave nothing to do.
    void check() const;
};

/// What tells the model's healthy labels from its diseased ones. `fitted` is the calibrator under test, or null.
pipeline::Decision sides_of(const ModelInfo& model, const Options& options, const Value& fitted);

/// Throws an InputError unless the data has enough healthy and diseased images.
void check_images(const pipeline::Data& data, const pipeline::Decision& sides, const Options& options);

} // namespace fovea::calibrate
