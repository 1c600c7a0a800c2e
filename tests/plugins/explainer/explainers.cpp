#include "tests/harness/harness.hpp"

#include <fovea/explainer.hpp>

#include <cmath>
#include <numeric>

using namespace fovea;
using namespace harness;
using doctest::Approx;

namespace {

/// Of each quadrant, row by row.
constexpr std::array red{1.0, 0.5, 0.0, 0.25};
constexpr std::array green{0.5, 0.0, 1.0, 0.5};

std::size_t quadrant_of(std::size_t pixel) {
    return pixel / 32 * 2 + pixel % 8 / 4;
}

std::vector<float> map_of(const std::string& explainer, int power = 1, std::array<float, 2> target = {0, 1}) {
    Picture picture({8, 8});
    for (std::size_t i = 0; i < 64; ++i) {
        picture.view().plane(0)[i] = static_cast<float>(red.at(quadrant_of(i)));
        picture.view().plane(1)[i] = static_cast<float>(green.at(quadrant_of(i)));
    }
    const Model model(host(), Value::table({{"type", "quadrants"}, {"power", power}}));
    return Explainer(host(), toml(explainer), model).explain({picture, target});
}

void check_quadrants(const std::vector<float>& map, const std::function<double(double r, double g)>& expected) {
    for (std::size_t i = 0; i < map.size(); ++i)
        CHECK(map[i] == Approx(expected(red.at(quadrant_of(i)), green.at(quadrant_of(i)))));
}

doctest::String refused(const std::string& explainer, const char* model) {
    return refusal([&] { Explainer(host(), toml(explainer), Model(host(), Value::table({{"type", model}}))); });
}

} // namespace

TEST_CASE("Grad-CAM weighs each channel by its mean gradient, and keeps what speaks for the class") {
    // The gradient for red is 8 R, whose mean is 3.5.
    check_quadrants(map_of(R"({type = "grad-cam", interpolation = "nearest"})", 2),
                    [](double r, double g) { return std::max(3.5 * r - g, 0.0); });
    check_quadrants(map_of(R"({type = "grad-cam", interpolation = "nearest", relu = false})", 2, {0, -1}),
                    [](double r, double g) { return g - 3.5 * r; });
}

TEST_CASE("Grad-CAM is enlarged between the centres of its cells, after the ReLU") {
    // The cells are 3.5, 2, 0 and 0.5.
    const std::vector<float> map = map_of(R"({type = "grad-cam"})");
    const std::array share{0.0, 0.0, 0.125, 0.375, 0.625, 0.875, 1.0, 1.0};
    for (std::size_t i = 0; i < 64; ++i)
        CHECK(map[i] == Approx(std::lerp(3.5 - 1.5 * share.at(i % 8), 0.5 * share.at(i % 8), share.at(i / 8))));
}

TEST_CASE("Grad-CAM takes an earlier layer where the usual one is a single cell") {
    Picture picture({8, 8});
    std::ranges::fill(picture.view().plane(0).first(32), 1.0F);
    const Model model(host(), toml(R"({type = "quadrants", pooled = true})"));
    const std::array target{0.0F, 1.0F};
    const std::vector<float> map = Explainer(host(), toml(R"({type = "grad-cam"})"), model).explain({picture, target});
    CHECK(map.front() == Approx(4));
    CHECK(map.back() == Approx(0));
}

TEST_CASE("occlusion gives each patch the fall of the output, in any batches and from any baseline") {
    for (const std::string batch : {"1", "3", "32"})
        check_quadrants(map_of(R"({type = "occlusion", patch = 4, batch_size = )" + batch + "}", 2),
                        [](double r, double g) { return 4 * r * r - g; });
    const auto from = [](const std::string& baseline, double red_level, double green_level) {
        check_quadrants(map_of(R"({type = "occlusion", patch = 4, baseline = )" + baseline + "}"),
                        [&](double r, double g) { return 4 * (r - red_level) - (g - green_level); });
    };
    from(R"("white")", 1, 1);
    from(R"("mean")", 0.25, 0.5);
    from("0.5", 0.5, 0.5);
    from("[1, 0, 0]", 1, 0);
}

TEST_CASE("occlusion averages the patches that overlap, and cuts the last one off at the edge") {
    // A pixel of each quadrant adds 3.5, 2, -1 and 0.5 sixteenths to the logit.
    const std::vector<float> overlapping = map_of(R"({type = "occlusion", patch = 4, stride = 2})");
    CHECK(overlapping[0] == Approx(3.5));
    CHECK(overlapping[2] == Approx((3.5 + (3.5 + 2) / 2) / 2));
    const std::vector<float> cut = map_of(R"({type = "occlusion", patch = 3})");
    CHECK(cut[63] == Approx(4 * 0.5 / 16));
    CHECK(cut[7] == Approx(6 * 2.0 / 16));
}

TEST_CASE("integrated gradients share out the change from the baseline") {
    check_quadrants(map_of(R"({type = "integrated-gradients"})", 5),
                    [](double r, double g) { return (4 * std::pow(r, 5) - g) / 16; });
    // Three of Gauss's nodes integrate a polynomial of degree 5 exactly.
    check_quadrants(map_of(R"({type = "integrated-gradients", baseline = "white", steps = 3, max_steps = 3})", 6),
                    [](double r, double g) { return (4 * (std::pow(r, 6) - 1) - (g - 1)) / 16; });
}

TEST_CASE("integrated gradients take more steps until they add up, and warn if they may not") {
    const auto sum_of = [](const std::vector<float>& map) { return std::accumulate(map.begin(), map.end(), 0.0); };
    CHECK(std::abs(sum_of(map_of(R"({type = "integrated-gradients", steps = 1})", 30)) / (4 - 2) - 1) < 0.02);
    CHECK(doctest::String(log().c_str()) != contains("misses"));
    CHECK(sum_of(map_of(R"({type = "integrated-gradients", steps = 1, max_steps = 2})", 30)) < 0);
    CHECK(doctest::String(log().c_str()) == contains("misses the output's change by more than 2% after 2 steps"));
}

TEST_CASE("an explainer refuses a model or a setting that cannot work, with the reason") {
    CHECK(refused(R"({type = "grad-cam"})", "linear") == contains("model \"linear\" gives no gradient"));
    CHECK(refused(R"({type = "grad-cam", layer = "last"})", "quadrants") == contains("its layers are input, means"));
    CHECK(refused(R"({type = "integrated-gradients"})", "linear") == contains("needs a gradient"));
    CHECK(refused(R"({type = "occlusion", patch = 4})", "linear") == "");
    CHECK(refused(R"({type = "occlusion"})", "linear") == contains("would cover all of the model's 8x8 input"));
    CHECK(refused(R"({type = "occlusion", patch = 2, stride = 3})", "linear") == contains("leaves gaps"));
    CHECK(refused(R"({type = "occlusion", patch = 2, baseline = "mean"})", "linear") == contains("does not tell"));
    for (const std::string baseline : {R"("pink")", "255", "[0, 0]", "nan", "true"})
        CHECK(refused(R"({type = "integrated-gradients", baseline = )" + baseline + "}", "quadrants") ==
              contains("is no baseline"));
}
