#pragma once

#include <fovea/image.hpp>

namespace fovea::imaging {

/// A plane for each structure. A pixel is in the structure where its value is above 0, and the further from 0, the
/// surer that is. Where it is NaN, the pixel does not count.
struct Mask {
    Extent extent = {};
    std::vector<float> values = {};

    Mask() = default;
    Mask(Extent size, std::size_t structures) : extent(size), values(structures * size.area()) {}

    bool empty() const { return values.empty(); }
    std::size_t structures() const { return empty() ? 0 : values.size() / extent.area(); }
    std::span<float> plane(std::size_t i) { return std::span(values).subspan(i * extent.area(), extent.area()); }
    std::span<const float> plane(std::size_t i) const {
        return std::span(values).subspan(i * extent.area(), extent.area());
    }
};

/// How far a structure agrees with its reference. Two empty ones have a Dice of 1.
struct Dice {
    double hard = 1;
    /// At most `hard`, and continuous in the logits: it falls before any pixel changes sides. With the doubt
    /// d = 1 / (1 + |logit|), a marked pixel of the reference counts as 1 - d of a pixel, and an unmarked one outside
    /// it as d^4. For an empty reference it is 1 - d of the pixel that comes nearest to being marked.
    double soft = 1;
};

Dice dice_of(std::span<const float> logits, std::span<const float> reference);

/// The share of the pixels that is in a structure.
double area_of(std::span<const float> plane);

/// The picture, dimmed, with what both masks mark in white, what the first alone marks in blue, and what the second
/// alone does in orange.
Picture overlay(ConstImage picture, const Mask& first, const Mask& second);

} // namespace fovea::imaging
