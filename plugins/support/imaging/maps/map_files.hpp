#pragma once

#include <fovea/image.hpp>
#include <fovea/model_info.hpp>
#include <fovea/run.hpp>

namespace fovea::maps {

/// Throws an Error that names `origin` and the image if the map holds NaN or infinity.
void require_finite(std::span<const float> map, const std::string& origin, const std::string& image);

/// The bytes of a NumPy file of float32.
std::string encode_npy(std::span<const float> map, Extent extent);

/// "FOLDER/IMAGE", changed where the image's name would lead out of the folder.
std::string stem_in(const std::string& folder, const std::string& image);

/// Writes STEM.overlay.png, and returns that name.
std::string write_overlay(Run run, const std::string& stem, ConstImage image, std::span<const float> map,
                          const MapInfo& info);

/// How to read the colours, in a sentence or two.
std::string legend(const MapInfo& info);

} // namespace fovea::maps
