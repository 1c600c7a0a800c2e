// tests/long/test_camera_faults.py compares each fault with its statement in NumPy, pixel by pixel.
#include "tests/harness/harness.hpp"

#include <fovea/perturbation.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

using namespace fovea;
using doctest::Approx, harness::contains, harness::refusal;

namespace {

constexpr std::array faults{"uneven-light", "glare", "small-pupil", "haze",          "defocus",
                            "dust",         "noise", "jpeg",        "camera-colour", "narrow-field"};
constexpr std::array<float, 3> retina{0.6F, 0.4F, 0.2F};

Perturbation make(const std::string& type, const std::string& keys = "strength = 1") {
    return {harness::host(), harness::toml("{type = \"" + type + "\", " + keys + '}')};
}

/// Of `eye`, in shares of the disc's diameter from its centre.
double place(int pixel, int centre, int scale) {
    return ((pixel + 0.5) / scale - centre) / 100;
}

/// A disc of 100 pixels times `scale` about column 70 and row 55, with ripples of this depth, on black.
Picture eye(double ripples = 0, int scale = 1) {
    Picture picture({110 * scale, 150 * scale});
    const Image image = picture.view();
    for (int y = 0; y < image.height; ++y)
        for (int x = 0; x < image.width; ++x) {
            const double across = place(x, 70, scale);
            const double lit =
                std::clamp((0.5 - std::hypot(across, place(y, 55, scale))) * 100 * scale + 0.5, 0.0, 1.0);
            for (int c = 0; c < 3; ++c)
                image(c, y, x) = static_cast<float>(lit * (retina.at(c) + ripples * std::cos(100 * across)));
        }
    return picture;
}

Picture applied(const Perturbation& fault, const std::vector<double>& theta, const Picture& in) {
    Picture out(in.extent());
    fault.apply(in, theta, 7, out);
    return out;
}

std::vector<double> corner_of(const Perturbation& fault, double side) {
    return theta_at(fault.box(), std::vector(fault.box().size(), side));
}

} // namespace

TEST_CASE("each camera fault acts at the camera, and at strength 0 changes nothing and leaves nothing to search") {
    const Picture in = eye(0.1);
    for (const std::string name : faults) {
        CAPTURE(name);
        const Perturbation fault = make(name, "strength = 0");
        CHECK((fault.at_camera() && !fault.at_model()));
        CHECK(fault.smooth() == (name != "jpeg"));
        CHECK(dimensions(fault.box()) == 0);
        const Picture out = applied(fault, corner_of(fault, 1), in);
        CHECK(std::ranges::equal(out.view().values(), in.view().values()));
    }
}

TEST_CASE("each camera fault changes the disc, and leaves its surround dark") {
    const Picture in = eye(0.1);
    for (const std::string name : faults) {
        CAPTURE(name);
        const Perturbation fault = make(name);
        const Picture out = applied(fault, corner_of(fault, name == "jpeg" ? 0 : 1), in);
        float change = 0;
        float surround = 0;
        for (int y = 0; y < 110; ++y)
            for (int x = 0; x < 150; ++x) {
                change = std::max(change, std::abs(out.view()(0, y, x) - in.view()(0, y, x)));
                // A codec's blocks straddle the rim.
                if (std::hypot(place(x, 70, 1), place(y, 55, 1)) > (name == "jpeg" ? 0.75 : 0.51))
                    surround = std::max(surround, out.view()(0, y, x));
            }
        CHECK(change > 0.015);
        CHECK(surround < 0.02);
    }
}

TEST_CASE("the faults' parameters have the units that they state") {
    const Picture in = eye();
    const auto green = [&](const std::string& name, const std::vector<double>& theta, int y, int x) {
        return Approx(applied(make(name), theta, in).view()(1, y, x)).epsilon(0.01);
    };
    CHECK(green("uneven-light", {-2.2, 0, 0}, 55, 70) == 0.2);
    CHECK(green("uneven-light", {0, 2.2, 0}, 55, 95) == 0.4 * std::pow(2, 0.51));
    CHECK(green("small-pupil", {0.5, 0.41, 0.1, 0}, 55, 80) == 0.2);
    CHECK(green("small-pupil", {0.5, 0.41, 0.1, 0}, 55, 100) == 0.3);
    // Row 15 is 10.5 pixels below the top, and so half way into a crescent that reaches 21.
    CHECK(green("glare", {0.8, 0.21, 90}, 15, 70) == 0.4 + 0.8 / 4);
    CHECK(green("glare", {0.8, 0.21, 90}, 95, 70) == 0.4);
    CHECK(green("haze", {0.8, 0}, 55, 70) == 0.2 * 0.4 + 0.8 * 0.45);
    CHECK(green("camera-colour", {0, 0, 0, 0.1}, 55, 70) == 0.4 + 0.4 * 0.4 * 0.6);
    CHECK(green("narrow-field", {0.4, 0, 0}, 55, 98) == 0.4);
    CHECK(green("narrow-field", {0.4, 0, 0}, 55, 102) == 0);
}

TEST_CASE("defocus and noise are the same fault at any size of the photograph") {
    for (const int scale : {1, 3}) {
        CAPTURE(scale);
        const auto middle = [&](const Picture& picture) {
            std::vector<float> values;
            for (int y = 25 * scale; y < 85 * scale; ++y)
                values.insert(values.end(), picture.view().row(1, y) + 48 * scale,
                              picture.view().row(1, y) + 92 * scale);
            return values;
        };
        const auto deviation = [&](const Picture& picture) {
            const std::vector<float> values = middle(picture);
            const double squares = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                         [](float value) { return std::pow(value - 0.4, 2); });
            return std::sqrt(squares / static_cast<double>(values.size()));
        };
        // A Gaussian of sigma s leaves exp(-(k s)^2 / 2) of a wave of k radians a unit.
        const double left = deviation(applied(make("defocus"), {1}, eye(0.1, scale))) / (0.1 / std::numbers::sqrt2);
        CHECK(left == Approx(std::exp(-0.5)).epsilon(0.01));
        // Averaged over the pixels in 1/512 of the diameter, white noise has the stated deviation.
        const double stated = deviation(applied(make("noise"), {0.03, 0.04 / std::sqrt(0.4)}, eye(0, scale)));
        CHECK(stated * 512 / (100 * scale) == Approx(0.05).scale(0).epsilon(0.05));
    }
}

TEST_CASE("a perturbation says its range in words") {
    CHECK(make("geometric", "strength = 0.05").words() ==
          "turned by up to 9°, shifted by up to 5% and zoomed by up to 5%");
    CHECK(make("haze", "strength = 0.5").words() == "hazy, as through a cataract that takes up to 35% of the contrast");
    CHECK(make("jpeg", "quality = [30, 80]").words() == "compressed as a JPEG of quality 30 or more");
    CHECK(make("lift", "strength = 0.2").words() == "changed by lift at strength 0.2");
}

TEST_CASE("a chain's steps keep their order and their stages") {
    const auto stages = [](const std::string& keys) {
        const Perturbation chain = make("chain", keys);
        return std::string(chain.at_camera() ? "camera" : "") + (chain.at_model() ? "model" : "");
    };
    CHECK(stages(R"(steps = [{type = "flip"}, {type = "illumination"}])") == "model");
    CHECK(stages(R"(steps = [{type = "flip"}, {type = "haze"}])") == "camera");
    CHECK(stages(R"(steps = [{type = "haze"}, {type = "flip"}])") == "cameramodel");
    CHECK(stages(R"(steps = [{type = "haze"}, {type = "flip"}], stage = "model")") == "model");
    CHECK(refusal([&] { stages(R"(steps = [{type = "flip", stage = "model"}, {type = "haze"}])"); }) ==
          contains("cannot come before"));
    CHECK(refusal([&] { stages(R"(steps = [{type = "flip", stage = "model"}], stage = "camera")"); }) ==
          contains("not that of its step"));
    CHECK(refusal([&] { stages(R"(steps = [{type = "flip", probability = 0.5}])"); }) == contains("[[augmentation]]"));
}

TEST_CASE("a chain's two stages in a row are the whole chain") {
    const Perturbation chain = make("chain", R"(steps = [{type = "dust"}, {type = "illumination", contrast = 1},
        {type = "chain", steps = [{type = "noise"}, {type = "flip"}]}, {type = "noise", stage = "model"}])");
    const Picture in = eye(0.1);
    const std::vector<double> theta = corner_of(chain, 0.9);
    Picture between(in.extent());
    Picture out(in.extent());
    chain.apply_at_camera(in, theta, 7, between);
    chain.apply_at_model(between, theta, 7, out);
    const Picture whole = applied(chain, theta, in);
    CHECK(std::ranges::equal(out.view().values(), whole.view().values()));
    CHECK(between.view()(0, 55, 22) > 0);
    CHECK(out.view()(0, 55, 22) == 0);
}
