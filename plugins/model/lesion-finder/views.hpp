// The small pictures in which an eye's regions are compared with those of healthy eyes.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace fovea::lesion_finder {

/// The rows of a tensor of views, or of their features. Only a training eye has the last.
namespace view {
inline constexpr int whole_eye = 0;
inline constexpr int optic_disc = 1;
inline constexpr int macula = 2;
inline constexpr int drawn_cup = 3;
} // namespace view

/// (3 views, 3, side, side), from an image and its lit disc as `find_landmarks` takes them. The view of the optic disc
/// is mirrored so that the image's centre lies to its right, which makes left and right eyes alike.
at::Tensor views_of(const at::Tensor& image, const at::Tensor& lit, int side);

/// The view of an optic disc with a wider and paler cup, as in glaucoma.
at::Tensor with_drawn_cup(const at::Tensor& disc, std::uint64_t seed);

/// (views, channels), from a layer of (views, channels, height, width): the mean over the whole eye, and over the
/// middle of each other view.
at::Tensor pool_views(const at::Tensor& layer);

} // namespace fovea::lesion_finder
