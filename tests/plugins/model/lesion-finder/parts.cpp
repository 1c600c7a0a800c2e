// The expected values are worked out by hand.
#include "plugins/model/lesion-finder/drawing.hpp"
#include "plugins/model/lesion-finder/evening.hpp"
#include "plugins/model/lesion-finder/fit.hpp"
#include "plugins/model/lesion-finder/known_disease.hpp"
#include "plugins/model/lesion-finder/score.hpp"
#include "plugins/model/lesion-finder/sharpening.hpp"
#include "tests/harness/harness.hpp"
#include "torch/networks/network_model.hpp"

#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

using namespace fovea;
using namespace fovea::lesion_finder;
using doctest::Approx;

namespace {

at::Tensor rows(const std::vector<float>& values) {
    return networks::borrow(values.data(), {std::ssize(values) / 2, 2}).clone();
}

} // namespace

TEST_CASE("a drawn lesion changes just the pixels that it marks, dark ones down and bright ones up") {
    Picture picture({200, 300});
    std::ranges::fill(picture.view().values(), 0.4F);
    const std::vector<float> opacities = draw_lesions(picture, 1);
    const std::span<const float> green = picture.view().plane(1);
    std::map<std::string, int> counts;
    for (std::size_t i = 0; i < green.size(); ++i) {
        const bool dark = opacities[i] > 0.01;
        const bool bright = opacities[green.size() + i] > 0.01;
        if (dark && !bright) ++counts[green[i] < 0.4F ? "dark" : "wrong"];
        if (bright && !dark) ++counts[green[i] > 0.4F ? "bright" : "wrong"];
        if (!dark && !bright) ++counts[std::abs(green[i] - 0.4F) < 0.01 ? "clear" : "wrong"];
    }
    CHECK(counts["wrong"] == 0);
    CHECK(counts["dark"] > 50);
    CHECK(counts["bright"] > 50);
    CHECK(counts["clear"] > 0.9 * green.size());
}

TEST_CASE("evening gives one ground to a disc of any colour, up to its rim, and black to the surround") {
    const at::Tensor lit = at::ones({50, 60});
    lit.slice(1, 0, 20).zero_();
    const Evening evening({50, 60});
    for (const double level : {0.2, 0.9}) {
        const at::Tensor evened = evening(at::ones({3, 50, 60}).mul(lit.mul(level - 1).add(1)), lit);
        CHECK(evened[0][25][20].item<double>() == Approx(0.6).epsilon(0.01));
        CHECK(evened[2][0][59].item<double>() == Approx(0.2).epsilon(0.01));
        CHECK(evened.slice(2, 0, 20).max().item<double>() == 0);
    }
    CHECK(patches_within(lit, {1, 3}).equal(rows({1, 2})[0].to(at::kLong)));
    CHECK(patches_within(lit.mul(0), {1, 3}).numel() == 3);
}

TEST_CASE("the fit is a ridge regression on the marks, and a Mahalanobis distance from the healthy patches") {
    // The first feature is 1 in a dark lesion, and the second varies anyway.
    Sums sums(2);
    sums.add(rows({0, -1, 0, 1}), rows({1, -1, 1, 1}), rows({1, 0, 1, 0}));
    Sums resumed(2);
    resumed.load(sums.checkpoint());
    const Fit fit = resumed.fit();

    // Over all four rows the variances are 1/4 and 1, and the ridge adds a hundredth of their mean.
    const double slope = 0.25 / (0.25 + 0.00625);
    CHECK(fit.likeness(rows({1, 5})).item<double>() == Approx(0.5 + slope / 2));
    CHECK(fit.likeness(rows({0, 5})).item<double>() == Approx(0.5 - slope / 2));
    // Over the healthy rows they are 0 and 1.
    const double distance = 3 / std::sqrt(1.005);
    CHECK(fit.evidence(rows({0, 2, 0, 4}))[1].item<double>() == Approx(distance));
    CHECK(score_of(fit, rows({0, 2, 0, 4}), {}, {.whole_eye = 0.5}).value == Approx(distance / 2));
    CHECK(score_of(fit, rows({1, 0, 0, 0}), {}, {}).value == Approx(slope));
}

TEST_CASE("suspicion rises where a patch is stranger than the eye's median one, and falls nowhere") {
    Fit fit{at::ones({3, kinds}), rows({1, 1})[0], rows({2, 0, 0, 1}), {}};
    // The squared distances are 1, 4 and 4 + 16.
    const at::Tensor eye = rows({1, 2, 2, 1, 0, 5});
    CHECK(fit.suspicion(eye).equal(fit.likeness(eye)));
    // It expects -1, -2 and 2.
    fit.usual = rows({0, 1, -3, 0}).view({4, 1}).slice(0, 0, 3);
    const at::Tensor rise = fit.suspicion(eye).sub(fit.likeness(eye));
    CHECK(rise[0].item<double>() == 0);
    CHECK(rise[1].item<double>() == 0);
    CHECK(rise[2].item<double>() == Approx(0.5 * (20.0 / 4 - 1 - 2)));
}

TEST_CASE("what is rare in every healthy eye, as the optic disc is, raises little suspicion") {
    const at::Tensor eye = rows({0, -1, 0, 1, 0, -1, 0, 1, 4, 0});
    Sums sums(2);
    sums.add(eye, eye, at::zeros({5, kinds}));
    const Fit fit = sums.fit();
    // The variances are 2.56 and 0.8, so the squared distances are about 1.5, and 4 on either side of the mean.
    CHECK(fit.strangeness(eye)[4].item<double>() == Approx(4 / 1.5 - 1).epsilon(0.02));
    CHECK(fit.suspicion(eye)[4].item<double>() < 0.01);
    CHECK(fit.suspicion(rows({0, -1, 0, 1, -2.4, 0}))[2].item<double>() == Approx(0.5 * (4 / 1.5 - 1)).epsilon(0.02));
}

TEST_CASE("likeness to known disease is a ridge regression, in deviations of the healthy eyes left out of it") {
    // The first column is -3, -1, 1 and 3, so the ridge is 5, and the slope 4 / (20 + 5) about a mean label of 0.5.
    const at::Tensor fitted = fit_known_disease(rows({-3, 0, -1, 0, 1, 0, 3, 0}), rows({0, 0, 1, 1}).flatten());
    // Without -3: the slope is 2 / (8 + 5) about (1, 2/3). Without -1: (10/3) / (56/3 + 5) about (1/3, 2/3).
    const double first = 2.0 / 3 - 4 * 2.0 / 13;
    const double second = 2.0 / 3 - 4.0 / 3 * 10 / 71;
    const double deviation = (second - first) / 2;
    CHECK(fitted[0].item<double>() == Approx(0.16 / deviation).epsilon(0.01));
    CHECK(fitted[1].item<double>() == 0);
    CHECK(fitted[2].item<double>() == Approx((0.5 - (first + second) / 2) / deviation).epsilon(0.01));
}

TEST_CASE("sharpening moves a map's worth to the pixels that stand out, and leaves a plain ground alone") {
    const at::Tensor evened = at::ones({3, 80, 80}).mul(0.35);
    evened[1].slice(0, 19, 21).slice(1, 19, 21).zero_();
    const at::Tensor factors = Sharpening({10, 10}, {80, 80}).factors(evened, at::ones({80, 80}));
    CHECK(factors[20][20].item<double>() > 10);
    CHECK(factors[20][24].item<double>() < 0.5);
    CHECK(factors[70][70].item<double>() == Approx(1));
}
