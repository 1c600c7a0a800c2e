#include "imaging/segmentation/mask.hpp"

#include "numerics/vectorised.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::imaging {
namespace {

/// Sums of whole numbers vectorise, so a pixel counts in parts of this.
constexpr float whole_pixel = 1 << 24;

struct Tally {
    std::int64_t reference = 0;
    std::int64_t found = 0; ///< marked, and in the reference
    std::int64_t added = 0; ///< marked, and outside it
    std::int64_t soft_found = 0;
    std::int64_t soft_added = 0;
    int greatest_doubt = 0; ///< outside the reference
};

FOVEA_VECTORISED Tally tally_of(std::span<const float> logits, const float* reference) {
    Tally tally{};
    for (std::size_t i = 0; i < logits.size(); ++i) {
        const int marked = logits[i] > 0 ? 1 : 0;
        const int inside = reference[i] > 0 ? 1 : 0;
        const int outside = reference[i] <= 0 ? 1 : 0;
        const float doubt = 1 / (1 + std::min(std::abs(logits[i]), whole_pixel));
        const auto parts = [](float share) { return static_cast<int>(whole_pixel * share); };
        tally.reference += inside;
        tally.found += marked & inside;
        tally.added += marked & outside;
        tally.soft_found += (marked & inside) * parts(1 - doubt);
        tally.soft_added += ((1 - marked) & outside) * parts(doubt * doubt * (doubt * doubt));
        tally.greatest_doubt = std::max(tally.greatest_doubt, outside * parts(doubt));
    }
    return tally;
}

} // namespace

Dice dice_of(std::span<const float> logits, std::span<const float> reference) {
    const Tally tally = tally_of(logits, reference.data());
    const auto pixels = [](std::int64_t parts) { return static_cast<double>(parts) / whole_pixel; };
    if (tally.reference == 0) return tally.added > 0 ? Dice{0, 0} : Dice{1, 1 - pixels(tally.greatest_doubt)};
    const auto dice = [&](double found, double doubtful) {
        return 2 * found / (found + doubtful + static_cast<double>(tally.added + tally.reference));
    };
    return {dice(static_cast<double>(tally.found), 0), dice(pixels(tally.soft_found), pixels(tally.soft_added))};
}

double area_of(std::span<const float> plane) {
    return static_cast<double>(std::ranges::count_if(plane, [](float value) { return value > 0; })) /
           static_cast<double>(plane.size());
}

Picture overlay(ConstImage picture, const Mask& first, const Mask& second) {
    // By the greatest difference among the structures: none marks it, both do, the first alone, the second alone.
    constexpr std::array<std::array<float, 3>, 4> colours{{{}, {1, 1, 1}, {0.2F, 0.6F, 1}, {1, 0.55F, 0}}};
    constexpr float dimmed = 0.4F;
    Picture drawn(picture.extent());
    for (std::size_t i = 0; i < picture.extent().area(); ++i) {
        std::size_t kind = 0;
        for (std::size_t k = 0; k < first.structures(); ++k) {
            const float was = first.plane(k)[i];
            const bool is = second.plane(k)[i] > 0;
            if (was > 0) kind = std::max<std::size_t>(kind, is ? 1 : 2);
            else if (was <= 0 && is) kind = 3;
        }
        const float grey = dimmed * (picture.plane(0)[i] + picture.plane(1)[i] + picture.plane(2)[i]) / 3;
        for (int c = 0; c < ConstImage::channels; ++c)
            drawn.view().plane(c)[i] = kind == 0 ? grey : colours.at(kind).at(c);
    }
    return drawn;
}

} // namespace fovea::imaging
