#include "imaging/optics/blur.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/perturbation.hpp>
#include <fovea/random.hpp>

#include <algorithm>

using namespace fovea;
using harness::contains, harness::refusal;

namespace {

Perturbation make(const std::string& table) {
    return {harness::host(), harness::toml(table)};
}

/// Neither square nor a multiple of any vector's width.
Picture pattern(Extent extent = {11, 37}) {
    Picture picture(extent);
    for (int c = 0; c < 3; ++c)
        for (int y = 0; y < extent.height; ++y)
            for (int x = 0; x < extent.width; ++x)
                picture.view()(c, y, x) = static_cast<float>((7 * c + 3 * y + 5 * x + x * y) % 17) / 16;
    return picture;
}

Picture applied(const Perturbation& perturbation, const std::vector<double>& theta, const Picture& in = pattern()) {
    Picture out(in.extent());
    std::ranges::fill(out.view().values(), -1.0F);
    perturbation.apply(in, theta, 0, out);
    return out;
}

double distance(ConstImage a, ConstImage b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) largest = std::max<double>(largest, std::abs(a.data[i] - b.data[i]));
    return largest;
}

/// Five pixels, and the mean of every value times its index modulo 7.
void check_against_peer(ConstImage image, const std::array<double, 6>& expected) {
    double weighted = 0;
    for (std::size_t i = 0; i < image.size(); ++i) weighted += image.data[i] * static_cast<double>(i % 7);
    const std::array<double, 6> found{image(0, 0, 0),  image(1, 5, 18), image(2, 10, 36),
                                      image(0, 3, 33), image(2, 8, 2),  weighted / static_cast<double>(image.size())};
    for (std::size_t i = 0; i < found.size(); ++i) CHECK(found[i] == doctest::Approx(expected[i]).epsilon(1e-5));
}

} // namespace

// The expected values are those of PyTorch 2.10 with torchvision, and of Kornia 0.8.2, on `pattern`.
TEST_CASE("geometric matches affine_grid and grid_sample") {
    check_against_peer(applied(make(R"({type = "geometric"})"), {20, 0.05, -0.1, 0.9, 1.15}),
                       {0, 0.645000, 0.012641, 0.120040, 0.542753, 1.232687});
    check_against_peer(applied(make(R"({type = "geometric", scaling = "uniform"})"), {-7, 0, 0.02, 1.05}),
                       {0, 0.758750, 0, 0.499407, 0.604452, 1.332187});
}

TEST_CASE("illumination matches torchvision's and Kornia's adjust_brightness and adjust_contrast") {
    check_against_peer(applied(make(R"({type = "illumination"})"), {1.3, 0.8}),
                       {0.121657, 0.921657, 0.511657, 0.186657, 0.921657, 1.829178});
    check_against_peer(applied(make(R"({type = "illumination", convention = "kornia"})"), {0.8, 1.4}),
                       {0, 1, 0.245, 0, 0.8575, 1.348180});
}

TEST_CASE("motion-blur matches Kornia's in bilinear mode") {
    check_against_peer(applied(make(R"({type = "motion-blur", strength = 9})"), {-62, -0.4}),
                       {0.277402, 0.478192, 0.134952, 0.529023, 0.403807, 1.202703});
    constexpr std::array expected{0.0, .032711, .065422, .233253, .325542, .092289, .196265, .054518, 0.0};
    std::array<double, 9> kernel{};
    for (const optics::Tap& tap : optics::motion_kernel(3, 30, 0.5))
        kernel.at(3 * tap.row + tap.column + 4) = tap.weight;
    for (std::size_t i = 0; i < kernel.size(); ++i) CHECK(kernel[i] == doctest::Approx(expected[i]).epsilon(1e-6));
}

TEST_CASE("the filters match gaussian_blur and conv2d") {
    check_against_peer(applied(make(R"({type = "ben-graham", sigma = 1})"), {}), {0, 1, 0.695867, 0, 1, 1.520234});
    check_against_peer(applied(make(R"({type = "laplacian"})"), {}), {0, 1, 1, 0, 1, 1.600225});
}

TEST_CASE("equalise maps each level to its rank, and leaves the dark surround alone") {
    Picture picture(Extent{1, 5});
    std::ranges::copy(std::array{0.05F, 0.3F, 0.3F, 0.4F, 0.6F}, picture.view().data);
    const Picture out = applied(make(R"({type = "equalise"})"), {}, picture);
    CHECK(std::ranges::equal(out.view().plane(0), std::array{0.05F, 0.5F, 0.5F, 0.75F, 1.0F}));
}

TEST_CASE("the strength sets the box, and a range given outright or fixed wins over it") {
    CHECK(
        Value(make(R"({type = "geometric", strength = 0.25, scaling = "none", shift_x = [0, 0.5], shift_y = 0})")
                  .box()) ==
        harness::toml(
            R"([{name = "rotation", low = -45, high = 45, unit = "°"}, {name = "shift_x", low = 0, high = 0.5, unit = ""},
                            {name = "shift_y", low = 0, high = 0, unit = ""}])"));
    CHECK(make(R"({type = "illumination", strength = 0.25})").box()[1].low == 0.75);
    CHECK(refusal([] { make(R"({type = "geometric", rotation = [5, 1]})"); }) == contains("in that order"));
    CHECK(refusal([] { make(R"({type = "geometric", scale = 1})"); }) == contains("needs scaling"));
    CHECK(refusal([] { make(R"({type = "motion-blur", strength = 4})"); }) == contains("must be odd"));
}

TEST_CASE("half a circle holds every blur, unless the direction is one-sided") {
    const Perturbation blur = make(R"({type = "motion-blur", strength = 7})");
    CHECK(distance(applied(blur, {25, 0.6}), applied(blur, {205, -0.6})) < 1e-6);
    CHECK(blur.box()[0].high == 90);
    CHECK_FALSE(blur.nested());
    CHECK(make(R"({type = "motion-blur", direction = 1})").box()[0].high == 180);
}

TEST_CASE("the neutral point leaves any size of image as it is") {
    for (const Extent extent : {Extent{2, 2}, Extent{11, 37}, Extent{3, 700}}) {
        const Picture in = pattern(extent);
        CHECK(distance(applied(make(R"({type = "geometric"})"), {0, 0, 0, 1, 1}, in), in) == 0);
        CHECK(distance(applied(make(R"({type = "illumination"})"), {1, 1}, in), in) == 0);
        CHECK(distance(applied(make(R"({type = "motion-blur", strength = 1})"), {30, -1}, in), in) == 0);
    }
}

TEST_CASE("anywhere in the widest box, the result is in 0..1 and the same on any thread") {
    for (const char* table : {R"({type = "geometric", strength = 1})", R"({type = "illumination", strength = 1})",
                              R"({type = "motion-blur", strength = 41})"}) {
        const Perturbation perturbation = make(table);
        Random random(3);
        std::vector<std::vector<double>> thetas(30);
        for (std::vector<double>& theta : thetas)
            for (const Parameter& side : perturbation.box())
                theta.push_back(std::lerp(side.low, side.high, std::clamp(random.uniform(-0.3, 1.3), 0.0, 1.0)));
        std::vector<Picture> together(thetas.size());
        harness::host().parallel_for(thetas.size(),
                                     [&](std::size_t i) { together[i] = applied(perturbation, thetas[i]); });
        for (std::size_t i = 0; i < thetas.size(); ++i) {
            CHECK(
                std::ranges::all_of(together[i].view().values(), [](float value) { return value >= 0 && value <= 1; }));
            CHECK(distance(together[i], applied(perturbation, thetas[i])) == 0);
        }
    }
}

TEST_CASE("a chain applies its steps in order, and prefixes only the names that repeat") {
    const Perturbation light = make(R"({type = "illumination"})");
    const Perturbation blur = make(R"({type = "motion-blur"})");
    const Perturbation chain =
        make(R"({type = "chain", steps = [{type = "illumination"}, {type = "motion-blur"}, {type = "illumination"}]})");
    CHECK(distance(applied(chain, {1.5, 1, 10, 0.5, 1, 0.7}),
                   applied(light, {1, 0.7}, applied(blur, {10, 0.5}, applied(light, {1.5, 1})))) == 0);
    CHECK(chain.box()[0].name == "illumination1.brightness");
    CHECK(chain.box()[2].name == "angle");
    CHECK(chain.box()[5].name == "illumination2.contrast");
    CHECK(chain.smooth());
    CHECK_FALSE(make(R"({type = "chain", steps = [{type = "geometric"}, {type = "lift", smooth = false}]})").smooth());
}

TEST_CASE("colour-jitter, gaussian-blur and flip match torchvision's") {
    const Perturbation jitter = make(R"({type = "colour-jitter"})");
    // NOLINTNEXTLINE(modernize-use-std-numbers): near the root of 2 by chance
    check_against_peer(applied(jitter, {1.1, 0.9, 1.3, 0.13}), {0.268584, 1.0, 0.608154, 0.219399, 0.429715, 1.414167});
    check_against_peer(applied(jitter, {1.1, 0.9, 1.3, -0.45}), {1.0, 0.242983, 1.0, 1.0, 0.627951, 1.790082});
    const Perturbation blur = make(R"({type = "gaussian-blur"})");
    check_against_peer(applied(blur, {1.2}), {0.425596, 0.513413, 0.343148, 0.472021, 0.45616, 1.495335});
    CHECK(distance(applied(blur, {0}), pattern()) == 0);
    check_against_peer(applied(make(R"({type = "flip"})"), {}), {0.625, 0.9375, 0.625, 1.0, 0.25, 1.495495});
    check_against_peer(applied(make(R"({type = "flip", direction = "vertical"})"), {}),
                       {0.8125, 0.9375, 0.4375, 0.5625, 0.0, 1.50215});
}

TEST_CASE("a range of lengths gives each odd motion blur an equal share") {
    const Perturbation any = make(R"({type = "motion-blur", length = [3, 9]})");
    CHECK(!any.smooth());
    for (const auto& [value, length] :
         {std::pair{3.0, 3}, {4.4, 3}, {4.6, 5}, {5.9, 5}, {6.1, 7}, {7.4, 7}, {7.6, 9}, {9.0, 9}}) {
        const Perturbation one = make(R"({type = "motion-blur", strength = )" + std::to_string(length) + '}');
        CHECK(distance(applied(any, {30, 0.5, value}), applied(one, {30, 0.5})) == 0);
    }
    CHECK(refusal([] { make(R"({type = "motion-blur", length = [2, 9]})"); }) == contains("must be odd"));
}
