#pragma once

#include <fovea/image.hpp>

namespace fovea::optics {

/// One entry of a sparse kernel, at its offset from the centre.
struct Tap {
    int column;
    int row;
    float weight;
};

/// The entries of Kornia's motion kernel in bilinear mode that are not zero; they sum to 1.
///
/// A line of `size` weights, which fall from (1 + d)/2 to (1 - d)/2 for the `direction` d, is turned by `angle`
/// degrees. (angle + 180, -d) gives the same kernel as (angle, d).
std::vector<Tap> motion_kernel(int size, double angle, double direction);

/// Correlates each plane with the taps, zero outside, and clips to 0..1.
void correlate(ConstImage in, std::span<const Tap> taps, Image out);

/// A Gaussian blur of planes of one size. It is zero outside, and reaches three sigmas, as SciPy's `gaussian_filter`
/// does with `truncate=3`.
class PlaneBlur {
public:
    PlaneBlur(Extent extent, double sigma);

    int radius() const { return radius_; }
    /// In place. The values must be in 0..1.
    void operator()(std::span<float> plane);

private:
    Extent extent_;
    int radius_;
    std::vector<Tap> across_;
    std::vector<Tap> down_;
    std::vector<float> row_;  ///< with zeros before and after
    std::vector<float> rows_; ///< blurred across, with rows of zeros above and below
};

} // namespace fovea::optics
