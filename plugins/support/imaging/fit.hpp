#pragma once

#include <fovea/image.hpp>

#include <functional>
#include <optional>
#include <string>

namespace fovea::imaging {

/// How a photograph is brought to a model's input size.
struct Fit {
    Extent size;
    /// "stretch", "center-crop", or "fundus": crop to the lit disc and pad to a square.
    std::string mode = "stretch";
    /// "bilinear", "bicubic", "nearest", "area" or "lanczos".
    std::string interpolation = "bilinear";
    /// Resize to size / crop, then cut out the centre.
    double crop = 1;
    /// A model's own way, in place of the others. Many threads may call it at once.
    std::function<Picture(ConstImage)> preprocess = {};
    /// Whose pixels and rounding of sizes: "pillow", "opencv", "torch", "transformers" or "transformers-4".
    std::string resizer = "pillow";
};

/// From a pixel's place along one axis of a photograph to its place in the fitted picture.
struct Scaling {
    double scale = 1;
    double offset = 0;

    double operator()(double place) const { return scale * place + offset; }
    Scaling inverse() const { return {1 / scale, -offset / scale}; }
    bool operator==(const Scaling&) const = default;
};

/// Where a fit puts a photograph.
struct Placement {
    Scaling rows = {};
    Scaling columns = {};

    Placement inverse() const { return {rows.inverse(), columns.inverse()}; }
    bool operator==(const Placement&) const = default;
};

bool has_interpolation(const std::string& resizer, const std::string& interpolation);

/// What the user should know is added to `warnings`, which do not name the image.
Picture fit(ConstImage image, const Fit& how, std::vector<std::string>& warnings);

/// Whether the fit's placement may depend on what a photograph shows, and not on its size alone.
bool may_crop_by_content(const Fit& how);
/// For a fit that does not.
Placement placement_of(Extent image, const Fit& how);
/// Nothing if a model's own preprocessing does more to its geometry than to crop, pad, mirror and resize.
std::optional<Placement> placement_of(ConstImage image, const Fit& how);

/// A plane of the image's size, such as a mask, cropped and resized as the image would be.
std::vector<float> fit_along(std::span<const float> plane, ConstImage image, const Fit& how);

} // namespace fovea::imaging
