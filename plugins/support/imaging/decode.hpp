#pragma once

#include "imaging/fit.hpp"

#include <optional>
#include <string_view>

namespace fovea::imaging {

/// Chooses more fits for an image once its size is known.
using FurtherFits = std::function<std::vector<Fit>(Extent original)>;

struct Decoded {
    Picture picture;
    Extent original;                   ///< upright, before fitting
    std::vector<std::string> warnings; ///< each names the image
    std::vector<Picture> further = {}; ///< one for each further fit, whose warnings are dropped
};

/// Reads an image file of any known format, by its content, as RGB, turned upright if `exif`. With a fit, the picture
/// has the fit's size. Throws an InputError that names `name` unless the whole image is there. Many threads may call
/// this at once.
Decoded decode(std::string_view bytes, const std::string& name, const std::optional<Fit>& fit,
               const FurtherFits& further = {}, bool exif = true);

} // namespace fovea::imaging
