#pragma once

#include <fovea/image.hpp>

namespace fovea::optics {

/// torchvision's convention: u = clip(b x), then clip(c u + (1 - c) m), where m is the mean grey level of u.
void expose_as_torchvision(ConstImage in, double brightness, double contrast, Image out);

/// Kornia's convention: u = clip(x + b - 1), then clip(c u).
void expose_as_kornia(ConstImage in, double brightness, double contrast, Image out);

} // namespace fovea::optics
