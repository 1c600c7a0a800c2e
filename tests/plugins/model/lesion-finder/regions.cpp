// The expected values come from how each picture or sample was made.
#include "plugins/model/lesion-finder/landmarks.hpp"
#include "plugins/model/lesion-finder/score.hpp"
#include "plugins/model/lesion-finder/views.hpp"
#include "tests/harness/harness.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/linspace.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numbers>

using namespace fovea;
using namespace fovea::lesion_finder;
using doctest::Approx;

namespace {

constexpr int eye_side = 224;

at::Tensor circle(Place centre, double radius) {
    const at::Tensor along = at::linspace(0, 1, eye_side);
    return along.unsqueeze(1).sub(centre.y).hypot(along.sub(centre.x)).lt(radius).to(at::kFloat);
}

at::Tensor field() {
    return circle({0.5, 0.5}, 0.5);
}

/// The optic disc is at (0.45, 0.25) with a vessel through it, and the fovea at (0.52, 0.57). An exudate is brighter
/// than the disc, and a blot darker than the fovea.
at::Tensor drawn_eye() {
    at::Tensor plane = circle({0.45, 0.25}, 0.06).mul(0.3).add(0.4);
    plane.add_(circle({0.4, 0.75}, 0.05), 0.5).sub_(circle({0.52, 0.57}, 0.03), 0.15);
    plane.sub_(circle({0.85, 0.4}, 0.03), 0.3).slice(1, 55, 57).mul_(0.6);
    return plane.mul(field()).expand({3, eye_side, eye_side}).contiguous();
}

/// Standard normal features of four views; a drawn cup adds 3 to the optic disc's first.
at::Tensor normal_eyes(int count, int features, std::uint64_t seed) {
    Random random(seed);
    at::Tensor eyes = at::zeros({count, 4, features});
    for (float& value : std::span(eyes.data_ptr<float>(), eyes.numel())) value = static_cast<float>(random.normal());
    eyes.select(1, view::drawn_cup).copy_(eyes.select(1, view::optic_disc)).select(1, 0).add_(3);
    return eyes;
}

Sums sums_of(const at::Tensor& eyes) {
    Sums sums(2);
    for (const at::Tensor& views : eyes.unbind())
        sums.add(at::ones({1, 2}), at::ones({1, 2}), at::zeros({1, 2}), views);
    return sums;
}

} // namespace

TEST_CASE("the optic disc and the fovea are found beside a brighter and a darker spot, in either eye") {
    for (const bool mirrored : {false, true}) {
        const auto [disc, fovea] = find_landmarks(mirrored ? drawn_eye().flip(-1) : drawn_eye(), field());
        CHECK(std::hypot(disc.y - 0.45, disc.x - (mirrored ? 0.75 : 0.25)) < 0.02);
        CHECK(std::hypot(fovea.y - 0.52, fovea.x - (mirrored ? 0.43 : 0.57)) < 0.02);
    }
}

TEST_CASE("a left and a right eye give the same views of the disc and the macula, and a black picture gives black") {
    const at::Tensor left = views_of(drawn_eye(), field(), 56);
    const at::Tensor right = views_of(drawn_eye().flip(-1), field(), 56);
    CHECK(left.sub(right).slice(0, view::optic_disc).abs().mean().item<double>() < 1e-3);
    CHECK(left[view::macula][1][28][28].item<double>() == Approx(0.25));
    CHECK(views_of(at::zeros({3, 8, 12}), at::ones({8, 12}), 16).abs().sum().item<double>() == 0);
}

TEST_CASE("a drawn cup is wider and paler than the eye's own, and leaves the retina around the disc alone") {
    const at::Tensor cup = circle({0.5, 0.5}, 0.1);
    const at::Tensor disc = cup.mul(0.3).add(0.4).expand({3, eye_side, eye_side}).contiguous();
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const at::Tensor drawn = with_drawn_cup(disc, seed);
        CHECK(drawn[1].gt(0.65).sum().item<double>() > 1.3 * cup.sum().item<double>());
        CHECK(drawn[1].max().item<double>() > 0.75);
        CHECK(drawn.sub(disc).mul(field().neg().add(1)).abs().max().item<double>() < 1e-4);
    }
}

TEST_CASE("new healthy eyes lie about 0 deviations away, though the fit saw fewer eyes than features") {
    const Regions regions = Regions::fit(normal_eyes(40, 100, 1));
    const at::Tensor deviations =
        regions.evidence(normal_eyes(200, 100, 2)).sub(regions.levels[0]).div(regions.levels[1]);
    CHECK(deviations.mean(0).abs().max().item<double>() < 0.6);
    CHECK(deviations.std(0).sub(1).abs().max().item<double>() < 0.4);
}

TEST_CASE("the surprisal is that of a logistic tail with a standard deviation of 1") {
    CHECK(surprisal(0) == Approx(std::numbers::ln2));
    CHECK(std::exp(-surprisal(2)) == Approx(0.025892)); // scipy.stats.logistic.sf(2, scale=sqrt(3) / pi)
    CHECK(surprisal(-1e3) == 0);
    CHECK(surprisal(1e3) == Approx(1813.8).epsilon(1e-4));
}

TEST_CASE("the reason is the region that changed, also after a checkpoint") {
    Sums resumed(2);
    resumed.load(sums_of(normal_eyes(60, 20, 1)).checkpoint());
    const Fit fit = resumed.fit();
    const auto reason = [&](int changed, int feature, double by) {
        const at::Tensor views = at::zeros({3, 20});
        views[changed][feature].fill_(by);
        return std::string(score_of(fit, at::ones({1, 2}), views, {.whole_eye = 0.3, .regions = 0.3}).reason);
    };
    CHECK(reason(view::whole_eye, 5, 10) == "whole eye");
    CHECK(reason(view::macula, 5, 10) == "macula");
    CHECK(reason(view::optic_disc, 0, -10) == "optic disc");
    CHECK(reason(view::optic_disc, 0, 3) == "large cup");
}

TEST_CASE("one healthy eye gives finite scores") {
    const Fit fit = sums_of(normal_eyes(1, 5, 1)).fit();
    CHECK(std::isfinite(score_of(fit, at::ones({1, 2}), at::zeros({3, 5}), {.whole_eye = 1, .regions = 1}).value));
}

TEST_CASE("a training that began without views ends without regions, and not with those of its later eyes alone") {
    Sums earlier(2);
    earlier.add(at::ones({1, 2}), at::ones({1, 2}), at::zeros({1, 2}));
    Sums resumed(2);
    resumed.load(earlier.checkpoint());
    resumed.add(at::ones({1, 2}), at::ones({1, 2}), at::zeros({1, 2}), normal_eyes(1, 5, 1)[0]);
    CHECK_FALSE(resumed.fit().regions.has_value());
}
