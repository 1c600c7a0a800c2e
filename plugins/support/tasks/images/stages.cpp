#include "tasks/images/stages.hpp"

#include "numerics/vectorised.hpp"
#include "tasks/images/reader.hpp"
#include "tasks/images/tracing.hpp"

#include <algorithm>
#include <numeric>

namespace fovea::pipeline {
namespace {

/// The working copy's shorter side is this long, or half as long again as the model's size if that is more.
constexpr double working_side = 384;
/// The change of a value from which nothing of the clean picture is left in it.
constexpr float whole_change = 0.1F;
/// The mean difference beyond which a working copy's fit is another picture than the photograph's.
constexpr double unlike = 0.03;

imaging::Fit working_fit(Extent original, const imaging::Fit& model) {
    const double side = std::max(working_side, 1.5 * std::max(model.size.height, model.size.width) / model.crop);
    const double scale = std::min(1.0, side / std::min(original.height, original.width));
    const auto scaled = [&](int length) { return static_cast<int>(std::lround(scale * length)); };
    return {.size = {scaled(original.height), scaled(original.width)}, .interpolation = "bicubic"};
}

/// A fault that hides the disc is no flaw of the photograph, so the fit's warnings are dropped.
Picture fit_quietly(ConstImage image, const imaging::Fit& fit) {
    std::vector<std::string> warnings;
    return imaging::fit(image, fit, warnings);
}

double mean_difference(ConstImage first, ConstImage second) {
    const auto apart = [](float a, float b) { return std::abs(a - b); };
    return std::transform_reduce(first.data, first.data + first.size(), second.data, 0.0, std::plus(), apart) /
           static_cast<double>(first.size());
}

/// Resizing twice does not give quite the clean picture, and a network notices. So the difference is added back, less
/// and less of it as a value changes: a slight fault then moves the margin slightly, and a shift leaves no ghost.
FOVEA_VECTORISED void restore_difference(const float* clean, const float* unchanged, std::span<float> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float before = clean[i];
        const float changed = values[i];
        const float change = changed - unchanged[i];
        const float dropped = std::min(1.0F, std::abs(change) * (1 / whole_change));
        const float value = before + change + dropped * (unchanged[i] - before);
        // A model's own preprocessing may leave 0..1.
        const float lower = std::min(before, changed);
        const float higher = std::max(before, changed);
        values[i] = std::min(std::max(value, std::min(0.0F, lower)), std::max(1.0F, higher));
    }
}

Picture fit_changed(ConstImage changed, const imaging::Fit& fit, ConstImage clean, ConstImage unchanged) {
    Picture fitted = fit_quietly(changed, fit);
    restore_difference(clean.data, unchanged.data, fitted.view().values());
    return fitted;
}

Loaded load_pictures(const Reader& read, const Fits& fits, bool reduced) {
    const bool needs_original = fits.traced && imaging::may_crop_by_content(fits.model);
    Loaded image = read([&](Extent original) {
        std::vector<imaging::Fit> further;
        if (fits.check) further.push_back(*fits.check);
        if (needs_original) further.push_back({.size = original, .interpolation = "nearest"});
        if (fits.working_copy)
            further.push_back(reduced ? working_fit(original, fits.model) : imaging::Fit{.size = original});
        return further;
    });
    if (!image.skipped.empty()) return image;
    std::vector<Picture> further = std::exchange(image.further, {});
    if (fits.check) image.for_check = std::move(further.front());
    if (needs_original) image.placement = required_placement(further[fits.check ? 1 : 0], fits.model);
    else if (fits.traced) image.placement = imaging::placement_of(image.original, fits.model);
    if (!fits.working_copy) return image;
    image.working = {.photograph = std::move(further.back())};
    image.working.for_model = fit_quietly(image.working.photograph, fits.model);
    if (fits.check) image.working.for_check = fit_quietly(image.working.photograph, *fits.check);
    if (fits.traced) place_working_copy(image.working, fits.model);
    return image;
}

} // namespace

Loaded load(const Data& data, std::size_t index, const Fits& fits) {
    return load([&](const imaging::FurtherFits& further) { return data.load(index, fits.model, further); }, fits);
}

Loaded load(const Reader& read, const Fits& fits) {
    Loaded image = load_pictures(read, fits, true);
    if (!image.skipped.empty() || !fits.working_copy || image.working.photograph.extent() == image.original)
        return image;
    // A fit that crops by pixels makes another picture of a reduced copy, so faults must act at full size.
    const bool alike = mean_difference(image.picture, image.working.for_model) <= unlike &&
                       (!fits.check || mean_difference(image.for_check, image.working.for_check) <= unlike);
    if (alike) return image;
    return load_pictures(read, fits, false);
}

Picture fit_working_copy(const Loaded& image, const imaging::Fit& fit, ConstImage changed) {
    return fit_changed(changed, fit, image.picture, image.working.for_model);
}

void render(const Loaded& image, const Fits& fits, const Perturbation& perturbation, std::span<const double> theta,
            std::uint64_t seed, Image for_model, std::optional<Image> for_check, Picture* origins) {
    const bool traced = origins != nullptr && fits.traced;
    const auto finish = [&](ConstImage fitted, Image out) {
        if (perturbation.at_model()) perturbation.apply_at_model(fitted, theta, seed, out);
        else std::ranges::copy(fitted.values(), out.data);
    };
    if (!perturbation.at_camera()) {
        finish(image.picture, for_model);
        if (for_check) finish(image.for_check, *for_check);
        if (traced) *origins = origins_at_model({}, image.picture, perturbation, theta, seed);
        return;
    }
    Picture changed(image.working.photograph.extent());
    perturbation.apply_at_camera(image.working.photograph, theta, seed, changed);
    const Picture fitted = fit_working_copy(image, fits.model, changed);
    finish(fitted, for_model);
    if (traced)
        *origins = origins_at_model(origins_at_camera(image.working, changed, fits.model, perturbation, theta, seed),
                                    fitted, perturbation, theta, seed);
    if (for_check) finish(fit_changed(changed, *fits.check, image.for_check, image.working.for_check), *for_check);
}

} // namespace fovea::pipeline
