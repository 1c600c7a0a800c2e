#include "imaging/segmentation/landmarks.hpp"

#include <algorithm>
#include <cmath>

namespace fovea::imaging {
namespace {

/// A cone, light on a dark ground and dark on a light one.
Picture with_spot(ConstImage image, Position centre, double radius) {
    Picture painted(image);
    const auto span = [&](double middle, int length) {
        return std::pair(std::max(0, static_cast<int>(middle - radius)),
                         std::min(length, static_cast<int>(middle + radius) + 1));
    };
    const auto [top, bottom] = span(centre.y, image.height);
    const auto [left, right] = span(centre.x, image.width);
    for (int c = 0; c < ConstImage::channels; ++c) {
        const double height = image(c, static_cast<int>(centre.y), static_cast<int>(centre.x)) < 0.5F ? 0.4 : -0.4;
        for (int y = top; y < bottom; ++y)
            for (int x = left; x < right; ++x) {
                const double cone = std::max(0.0, 1 - std::hypot(y - centre.y, x - centre.x) / radius);
                painted.view()(c, y, x) = static_cast<float>(std::clamp(image(c, y, x) + height * cone, 0.0, 1.0));
            }
    }
    return painted;
}

/// Faint differences are left out, since a correction of the light spreads them far.
std::optional<Position> centre_of_difference(ConstImage first, ConstImage second) {
    constexpr float least_peak = 0.05F;
    std::vector<float> apart(first.extent().area());
    for (std::size_t i = 0; i < first.size(); ++i) apart[i % apart.size()] += std::abs(first.data[i] - second.data[i]);
    const float peak = std::ranges::max(apart);
    if (peak < least_peak) return std::nullopt;
    Position sum;
    double total = 0;
    for (int y = 0; y < first.height; ++y)
        for (int x = 0; x < first.width; ++x) {
            const double weight = std::max(0.0F, apart[y * first.width + x] - 0.3F * peak);
            sum = {sum.y + weight * y, sum.x + weight * x};
            total += weight;
        }
    return Position{sum.y / total, sum.x / total};
}

std::array<Landmark, 3> landmarks_against(ConstImage plain, ConstImage image, const Transform& transform) {
    const double side = std::min(image.height, image.width);
    const auto landmark = [&](double down, double right) {
        const Position painted{(image.height - 1) / 2.0 + down * side, (image.width - 1) / 2.0 + right * side};
        const Picture after = transform(with_spot(image, painted, std::max(2.0, 0.025 * side)));
        return Landmark{painted, centre_of_difference(plain, after)};
    };
    return {landmark(-0.22, -0.2), landmark(0.2, 0.22), landmark(-0.15, 0.18)};
}

Scaling through(double from, double to, double other_from, double other_to) {
    const double scale = (other_to - to) / (other_from - from);
    return {scale, to - scale * from};
}

} // namespace

std::array<Landmark, 3> landmarks_after(ConstImage image, const Transform& transform) {
    return landmarks_against(transform(image), image, transform);
}

std::optional<Placement> placement_by_landmarks(ConstImage image, const Transform& transform) {
    const Picture plain = transform(image);
    const auto [first, second, third] = landmarks_against(plain, image, transform);
    if (!first.found || !second.found || !third.found) return std::nullopt;
    const Placement found{through(first.painted.y, first.found->y, second.painted.y, second.found->y),
                          through(first.painted.x, first.found->x, second.painted.x, second.found->x)};
    const double tolerance = std::max(1.5, 0.005 * plain.extent().width);
    if (std::hypot(found.rows(third.painted.y) - third.found->y, found.columns(third.painted.x) - third.found->x) >
        tolerance)
        return std::nullopt;
    // The usual fits are known exactly.
    for (const char* mode : {"stretch", "center-crop"})
        if (const Placement usual = placement_of(image.extent(), {plain.extent(), mode});
            distance_between(found, usual, image.extent()) < tolerance / 2)
            return usual;
    return found;
}

double distance_between(const Placement& first, const Placement& second, Extent image) {
    const auto apart = [](Scaling a, Scaling b, int length) {
        return std::max(std::abs(a(0) - b(0)), std::abs(a(length) - b(length)));
    };
    return std::max(apart(first.rows, second.rows, image.height), apart(first.columns, second.columns, image.width));
}

} // namespace fovea::imaging
