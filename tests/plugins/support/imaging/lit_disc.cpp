// The eyes are drawn here, so each expected box is that of a known ellipse.
#include "imaging/lit_disc.hpp"
#include "imaging/rim.hpp"
#include "samples.hpp"

#include <fovea/random.hpp>

using namespace fovea;
using imaging::Ellipse, imaging::pixels_of;

namespace {

constexpr Extent frame{200, 320};
constexpr Ellipse whole{98, 150, 90, 90};

struct Eye {
    Ellipse outline = whole;
    double surround = 0;
    double flare = 0; ///< at its brightest, just outside the rim
    double flare_width = 25;
    double noise = 0;

    Picture draw() const {
        Random random(1);
        const auto level = [&](int c, int y, int x) {
            const double radius = outline.radius_at(y + 0.5, x + 0.5);
            const double vessels = (x + y / 3) % 37 < 2 ? 0.7 : 1;
            const double retina = std::array{190, 90, 30}.at(c) * (1 - 0.4 * radius * radius) * vessels;
            const double away = std::hypot(y - outline.y + 20, x - outline.x - outline.half_width - 10) / flare_width;
            const double glow = flare * std::exp(-away * away / 2);
            return std::clamp((radius < 1 ? retina : surround) + glow + noise * (random.uniform() - 0.5), 0.0, 255.0);
        };
        return samples::picture(level, frame);
    }
};

/// In pixels, of the side of the box that is furthest off.
double box_error(const Eye& eye) {
    const auto found = imaging::lit_disc(pixels_of(eye.draw()));
    if (!found) return INFINITY;
    const auto [y, x, tall, wide] = eye.outline;
    return std::max({std::abs(found->top - std::max(y - tall, 0.0)), std::abs(found->left - (x - wide)),
                     std::abs(found->top + found->extent.height - std::min<double>(y + tall, frame.height)),
                     std::abs(found->left + found->extent.width - (x + wide))});
}

} // namespace

TEST_CASE("the lit disc is found under a flare and on any surround, whether whole, cut off or squashed") {
    for (const Ellipse outline : {whole, Ellipse{100, 160, 125, 125}, Ellipse{100, 140, 95, 70}}) {
        CAPTURE(outline.half_width);
        CHECK(box_error({outline}) == 0);
        for (const double surround : {22, 60, 128, 255}) CHECK(box_error({outline, surround}) <= 1);
        CHECK(box_error({.outline = outline, .flare = 90}) <= 1);
        CHECK(box_error({.outline = outline, .flare = 300}) <= 1);
        // A glow that ends just beyond the rim passes for the tab of a camera.
        CHECK(box_error({.outline = outline, .flare = 120, .flare_width = 120}) <= 0.04 * outline.half_width);
        CHECK(box_error({.outline = outline, .surround = 30, .flare = 90, .noise = 16}) <= 1);
    }
}

TEST_CASE("the rim is the whole circle where the frame cuts it off") {
    const auto found = imaging::rim(pixels_of(Eye{{90, 160, 125, 125}}.draw()));
    REQUIRE(found);
    CHECK(std::abs(found->y - 90) + std::abs(found->x - 160) < 0.5);
    CHECK(std::abs(found->half_height - 125) + std::abs(found->half_width - 125) < 1);
}

TEST_CASE("a disc that the frame cuts off on three sides keeps all that is lit") {
    for (int x = 80; x < 125; ++x) {
        CAPTURE(x);
        const auto found = imaging::lit_disc(pixels_of(Eye{.outline = {100, x + 0.0, 128, 128}, .noise = 6}.draw()));
        REQUIRE(found);
        CHECK(found->left == 0);
        CHECK(std::abs(found->extent.width - (x + 128)) <= 1);
    }
}

TEST_CASE("a frame that the retina or noise fills has no disc") {
    CHECK_FALSE(imaging::lit_disc(pixels_of(Eye{{100, 160, 400, 400}}.draw())));
    CHECK_FALSE(imaging::lit_disc(pixels_of(Eye{.outline = {-900, 0, 1, 1}, .surround = 128, .noise = 100}.draw())));
}
