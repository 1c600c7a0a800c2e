#include "eye.hpp"

#include <algorithm>

namespace fovea::phantom {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double field_radius = 0.97;
constexpr double vessel_step = 0.04;
constexpr Colour disc_colour{0.98F, 0.72F, 0.38F};
constexpr Colour cup_colour{1.0F, 0.9F, 0.66F};
constexpr Colour exudate_colour{0.98F, 0.9F, 0.36F};
constexpr Colour haemorrhage_colour{0.3F, 0.04F, 0.03F};
/// The share of R, G and B that a wide vein takes away.
constexpr Colour blood_absorption{0.3F, 0.66F, 0.55F};

double distance(Point a, Point b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

double distance(Point point, Point from, Point to) {
    const Point along{to.x - from.x, to.y - from.y};
    const double share = ((point.x - from.x) * along.x + (point.y - from.y) * along.y) / (vessel_step * vessel_step);
    const double within = std::clamp(share, 0.0, 1.0);
    return distance(point, {from.x + within * along.x, from.y + within * along.y});
}

double bell(double offset, double width) {
    return std::exp(-offset * offset / (width * width));
}

/// Rises from 0 to 1 over `width`, as `depth` passes 0.
double edge(double depth, double width) {
    return std::clamp(0.5 + depth / width, 0.0, 1.0);
}

void blend(Colour& colour, const Colour& other, double share) {
    for (int c = 0; c < 3; ++c) colour[c] += static_cast<float>(share) * (other[c] - colour[c]);
}

Point pixel_centre(int y, int x, int size) {
    return {(2.0 * x + 1) / size - 1, (2.0 * y + 1) / size - 1};
}

} // namespace

Eye::Eye(const Traits& traits) : gain_(traits.gain) {
    Random patient(traits.patient);
    const double light = patient.uniform(0.92, 1.08);
    pigment_ = {static_cast<float>(0.76 * light), static_cast<float>(patient.uniform(0.33, 0.39) * light),
                static_cast<float>(patient.uniform(0.14, 0.19) * light)};
    disc_radius_ = patient.uniform(0.125, 0.15);

    Random random(seed_for(traits.patient, traits.left ? "left" : "right"));
    const double nasal = traits.left ? -1 : 1;
    disc_ = {nasal * random.uniform(0.52, 0.6), random.uniform(-0.09, -0.01)};
    macula_ = {disc_.x - nasal * random.uniform(0.62, 0.68), disc_.y + random.uniform(0.04, 0.1)};
    for (double& phase : mottle_) phase = random.uniform(0, 2 * pi);
    grow_vessels(random);
    if (traits.diseased) scatter_lesions(random);
}

/// Above and below the disc, a vein and an artery arch round the macula, and another pair runs the other way.
void Eye::grow_vessels(Random& random) {
    for (const double up : {-1.0, 1.0}) {
        const double temporal = disc_.x > 0 ? up : -up;
        const auto trunk = [&](double radius, double darkness, double lean, double turn, int steps) {
            const double heading = up * pi / 2 + temporal * (lean + random.uniform(-0.1, 0.1));
            grow(random, {disc_, disc_, radius, darkness}, heading, temporal * turn, steps);
        };
        trunk(0.018, 1.0, 0.05, 0.105, 40);
        trunk(0.013, 0.7, 0.3, 0.095, 36);
        trunk(0.013, 0.9, -0.35, -0.02, 20);
        trunk(0.01, 0.65, -0.95, -0.02, 16);
    }
}

void Eye::grow(Random& random, Segment last, double heading, double turn, int steps) {
    double wiggle = 0;
    for (int step = 0; step < steps && last.radius > 0.003; ++step) {
        wiggle = 0.4 * wiggle + 0.13 * random.normal();
        heading += turn;
        turn *= 0.955;
        const Point next{last.to.x + vessel_step * std::cos(heading + wiggle),
                         last.to.y + vessel_step * std::sin(heading + wiggle)};
        // The centre of the macula has no vessels.
        if (distance(next, macula_) < 0.13) return;
        last = {last.to, next, last.radius * 0.975, last.darkness};
        vessels_.push_back(last);
        if (step < 3 || random.uniform() > 0.19) continue;
        const double side = random.uniform() < 0.5 ? -1 : 1;
        const double fork = side * random.uniform(0.5, 1.1);
        grow(random, {next, next, 0.62 * last.radius, last.darkness}, heading + fork, -0.03 * side, 13);
    }
}

/// Far larger than most real lesions, so that they still cover a few pixels at a size of 32.
void Eye::scatter_lesions(Random& random) {
    const std::size_t count = 5 + random.below(4);
    while (lesions_.size() < count) {
        const Point centre{random.uniform(-0.75, 0.75), random.uniform(-0.75, 0.75)};
        if (distance(centre, {}) > 0.75 || distance(centre, disc_) < 0.32) continue;
        const double radius = random.uniform(0.06, 0.105);
        lesions_.push_back({centre, radius, random.uniform(0, 2 * pi),
                            lesions_.size() % 2 == 0 ? exudate_colour : haemorrhage_colour});
    }
}

double Eye::Lesion::depth(Point point) const {
    const double offset = distance(point, centre);
    if (offset > 3 * radius) return -1;
    const double angle = std::atan2(point.y - centre.y, point.x - centre.x);
    const double lobes = 0.16 * std::sin(2 * angle + phase) + 0.1 * std::sin(3 * angle + 5 * phase) +
                         0.06 * std::sin(7 * angle + 3 * phase);
    return radius * (1 + lobes) - offset;
}

Colour Eye::tissue(Point point) const {
    const double mottle = std::sin(5 * point.x + 2 * point.y + mottle_[0]) * std::sin(4 * point.y + mottle_[1]) +
                          0.5 * std::sin(17 * point.x - 7 * point.y + mottle_[2]) * std::sin(13 * point.y + mottle_[3]);
    const double to_macula = distance(point, macula_);
    const double to_disc = distance(point, disc_);
    const double light = 1 + 0.02 * mottle - 0.2 * bell(to_macula, 0.2) - 0.14 * bell(to_macula, 0.06);
    Colour colour = pigment_;
    for (float& value : colour) value *= static_cast<float>(light);
    blend(colour, disc_colour, std::max(edge(disc_radius_ - to_disc, 0.05), 0.3 * bell(to_disc, 0.36)));
    blend(colour, cup_colour, bell(to_disc, 0.55 * disc_radius_));
    return colour;
}

std::vector<float> Eye::vessel_shade(int size) const {
    const double pixel = 2.0 / size;
    const auto index = [&](double place) { return std::clamp(static_cast<int>((place + 1) / pixel), 0, size - 1); };
    std::vector<float> shade(Extent{size, size}.area());
    for (const Segment& vessel : vessels_) {
        // A vessel thinner than a pixel is drawn wider and fainter.
        const double width = std::hypot(vessel.radius, 0.5 * pixel);
        const double darkness = vessel.darkness * vessel.radius / width * std::min(1.0, 0.35 + 45 * vessel.radius);
        const double reach = vessel_step + 2.5 * width;
        for (int y = index(vessel.to.y - reach); y <= index(vessel.to.y + reach); ++y)
            for (int x = index(vessel.to.x - reach); x <= index(vessel.to.x + reach); ++x) {
                const double offset = distance(pixel_centre(y, x, size), vessel.from, vessel.to);
                if (offset < 2.5 * width)
                    shade[y * size + x] = std::max<float>(shade[y * size + x], darkness * bell(offset, width));
            }
    }
    return shade;
}

void Eye::draw(Image out) const {
    const int size = out.width;
    const double pixel = 2.0 / size;
    const std::vector<float> shade = vessel_shade(size);
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x) {
            const Point point = pixel_centre(y, x, size);
            Colour colour = tissue(point);
            for (int c = 0; c < 3; ++c) colour[c] *= 1 - blood_absorption[c] * shade[y * size + x];
            for (const Lesion& lesion : lesions_)
                blend(colour, lesion.colour, edge(lesion.depth(point), std::max(pixel, 0.03)));
            const double radius = distance(point, {});
            const double light = edge(field_radius - radius, pixel) * (1 - 0.38 * radius * radius * radius);
            for (int c = 0; c < 3; ++c) out(c, y, x) = std::clamp<float>(colour[c] * gain_[c] * light, 0, 1);
        }
}

void Eye::draw_mask(int size, std::span<float> out) const {
    for (int y = 0; y < size; ++y)
        for (int x = 0; x < size; ++x) {
            const auto covers = [&](const Lesion& lesion) { return lesion.depth(pixel_centre(y, x, size)) > 0; };
            out[y * size + x] = std::ranges::any_of(lesions_, covers) ? 1 : 0;
        }
}

} // namespace fovea::phantom
