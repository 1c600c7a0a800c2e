#pragma once

#include <ATen/core/Tensor.h>

namespace fovea::lesion_finder {

/// In shares of the image's height and width.
struct Place {
    double y;
    double x;
};

struct Landmarks {
    Place optic_disc;
    Place fovea;
};

/// The optic disc is the bright spot that vessels run up and down from, and the fovea the dark spot beside it. Where
/// disease hides either, another place is taken, and that looks abnormal in its turn.
/// `image` is (3, height, width), and `lit` is (height, width): 1 within the lit disc, and 0 around it.
Landmarks find_landmarks(const at::Tensor& image, const at::Tensor& lit);

} // namespace fovea::lesion_finder
