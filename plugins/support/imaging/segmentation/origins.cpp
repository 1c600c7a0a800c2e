#include "imaging/segmentation/origins.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fovea::imaging {
namespace {

/// A pixel with less than this from the clean picture is darkened by its edge.
constexpr float wholly = 0.999F;

/// Two neighbours along an axis, and the weight of the second. The edge repeats outwards.
struct Between {
    Between(float place, int length)
        : first(static_cast<int>(std::min(std::max(place, 0.0F), static_cast<float>(length - 1)))),
          second(std::min(first + 1, length - 1)), weight(std::max(place - static_cast<float>(first), 0.0F)) {}

    int first;
    int second;
    float weight;
};

inline float interpolate(const float* plane, std::ptrdiff_t width, const Between& y, const Between& x) {
    const auto across = [&](const float* row) { return row[x.first] + x.weight * (row[x.second] - row[x.first]); };
    const float upper = across(plane + y.first * width);
    return upper + y.weight * (across(plane + y.second * width) - upper);
}

bool in_frame(double place, int length) {
    return place >= -0.5 && place <= length - 0.5;
}

float share_of(double place, int length) {
    return static_cast<float>((place + 0.5) / length);
}

float place_of(float share, int length) {
    return share * static_cast<float>(length) - 0.5F;
}

} // namespace

Picture origins_in_place(Extent extent) {
    Picture picture(extent);
    const Image origins = picture;
    for (int x = 0; x < extent.width; ++x) origins(0, 0, x) = share_of(x, extent.width);
    for (int y = 0; y < extent.height; ++y) {
        if (y > 0) std::copy_n(origins.row(0, 0), extent.width, origins.row(0, y));
        std::fill_n(origins.row(1, y), extent.width, share_of(y, extent.height));
    }
    std::ranges::fill(origins.plane(2), 1.0F);
    return picture;
}

std::optional<Position> origin_at(ConstImage origins, Position place) {
    if (!in_frame(place.y, origins.height) || !in_frame(place.x, origins.width)) return std::nullopt;
    const Between y(static_cast<float>(place.y), origins.height);
    const Between x(static_cast<float>(place.x), origins.width);
    const auto read = [&](int plane) { return interpolate(origins.row(plane, 0), origins.width, y, x); };
    const float shown = read(2);
    if (shown < wholly) return std::nullopt;
    return Position{place_of(read(1) / shown, origins.height), place_of(read(0) / shown, origins.width)};
}

Picture fitted_origins(ConstImage origins, const Placement& clean, const Placement& changed, Extent size) {
    const Placement back = changed.inverse();
    Picture picture(size);
    const Image fitted = picture;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const std::optional<Position> origin = origin_at(origins, {back.rows(y), back.columns(x)});
            if (!origin) continue;
            const Position was{clean.rows(origin->y), clean.columns(origin->x)};
            if (!in_frame(was.y, size.height) || !in_frame(was.x, size.width)) continue;
            fitted(0, y, x) = share_of(was.x, size.width);
            fitted(1, y, x) = share_of(was.y, size.height);
            fitted(2, y, x) = 1;
        }
    return picture;
}

Mask moved(const Mask& mask, ConstImage origins) {
    const auto [height, width] = mask.extent;
    const std::size_t area = mask.extent.area();
    Mask result(mask.extent, mask.structures());
    std::ranges::fill(result.values, std::numeric_limits<float>::quiet_NaN());
    for (std::size_t i = 0; i < area; ++i) {
        const float shown = origins.data[2 * area + i];
        if (shown < wholly) continue;
        const Between x(place_of(origins.data[i] / shown, width), width);
        const Between y(place_of(origins.data[area + i] / shown, height), height);
        for (std::size_t start = 0; start < mask.values.size(); start += area)
            result.values[start + i] = interpolate(&mask.values[start], width, y, x);
    }
    return result;
}

Mask placed(const Mask& mask, const Placement& placement, Extent size, Sampling sampling) {
    const auto sources = [&](Scaling back, int count, int length) {
        std::vector<std::optional<Between>> all(count);
        for (int i = 0; i < count; ++i)
            if (const double place = back(i); in_frame(place, length))
                all[i].emplace(static_cast<float>(sampling == Sampling::nearest ? std::round(place) : place), length);
        return all;
    };
    const auto rows = sources(placement.rows.inverse(), size.height, mask.extent.height);
    const auto columns = sources(placement.columns.inverse(), size.width, mask.extent.width);
    Mask result(size, mask.structures());
    float* out = result.values.data();
    for (std::size_t k = 0; k < mask.structures(); ++k)
        for (const float* plane = mask.plane(k).data(); const std::optional<Between>& y : rows)
            for (const std::optional<Between>& x : columns)
                *out++ = y && x ? interpolate(plane, mask.extent.width, *y, *x) : -1;
    return result;
}

} // namespace fovea::imaging
