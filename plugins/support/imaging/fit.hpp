#pragma once

#include <fovea/image.hpp>

#include <functional>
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

bool has_interpolation(const std::string& resizer, const std::string& interpolation);

/// What the user should know is added to `warnings`, which do not name the image.
Picture fit(ConstImage image, const Fit& how, std::vector<std::string>& warnings);

/// A plane of the image's size, such as a mask, cropped and resized as the image would be.
std::vector<float> fit_along(std::span<const float> plane, ConstImage image, const Fit& how);

} // namespace fovea::imaging
