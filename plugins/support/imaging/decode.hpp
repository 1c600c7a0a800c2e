#pragma once

#include "imaging/fit.hpp"

#include <optional>
#include <string_view>

namespace fovea::imaging {

struct Decoded {
    Picture picture;
    Extent original;                   ///< upright, before fitting
    std::vector<std::string> warnings; ///< each names the image
};

/// Reads an image file of any known format, by its content, as upright RGB. With a fit, the picture has the fit's
/// size. Throws an InputError that names `name` unless the whole image is there. Many threads may call this at once.
Decoded decode(std::string_view bytes, const std::string& name, const std::optional<Fit>& fit);

} // namespace fovea::imaging
