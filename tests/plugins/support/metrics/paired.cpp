// The expected values are SciPy's: ttest_rel, t.sf, t.interval, binomtest and bootstrap.
#include "numerics/metrics/paired.hpp"

#include <doctest/doctest.h>

#include <cmath>

using namespace fovea::metrics;
using doctest::Approx;

namespace {

const std::vector differences{0.04, 0.01, 0.05, 0.01, 0.05};

/// Of 200 images, both hit 20, only the first 30, and only the second 5. Each is there `copies` times.
struct Sides {
    explicit Sides(int copies) {
        for (int i = 0; i < 200 * copies; ++i) {
            const int image = i / copies;
            first.push_back(image < 50 ? 1 : 0);
            second.push_back(image < 20 || (image >= 50 && image < 55) ? 1 : 0);
            patients.push_back(image);
        }
    }

    std::vector<double> first, second;
    std::vector<int> patients;
};

} // namespace

TEST_CASE("the paired t-test matches SciPy's") {
    const TTest test = t_test(differences);
    CHECK(test.t == Approx(3.4914862437758805));
    CHECK(test.p == Approx(0.025089001332627498));
    CHECK(test.mean.low == Approx(0.006553460285082972));
    CHECK(test.mean.high == Approx(0.05744653971491695));
}

TEST_CASE("overlapping training sets widen the variance by Nadeau and Bengio's term") {
    const TTest test = t_test(differences, 0.25);
    CHECK(test.t == Approx(2.327657495850587));
    CHECK(test.p == Approx(0.08045832857881256));
    CHECK(test.mean.low == Approx(-0.00616980957237552));
}

TEST_CASE("differences that do not vary prove nothing") {
    CHECK(t_test(std::vector{0.0, 0.0, 0.0}).p == 1);
    CHECK(std::isnan(t_test(std::vector{0.3 - 0.2, 0.9 - 0.8}).p));
    CHECK(std::isnan(t_test(std::vector{0.5}).p));
    CHECK(std::isnan(t_test(std::vector{0.5, fovea::undefined}).p));
}

TEST_CASE("McNemar's test is the exact binomial one") {
    CHECK(mcnemar(2, 10) == Approx(0.03857421875));
    CHECK(mcnemar(25, 15) == Approx(0.1538599441628321));
    CHECK(mcnemar(0, 5) == Approx(0.0625));
    CHECK(mcnemar(450, 550) == Approx(0.0017305360849763027));
    CHECK(mcnemar(0, 0) == 1);
}

TEST_CASE("Holm's adjustment keeps the order of the tests, and passes over undefined ones") {
    const std::vector<double> adjusted = holm(std::vector{0.04, 0.01, fovea::undefined, 0.03, 0.6, 0.7});
    CHECK(adjusted[1] == Approx(5 * 0.01));
    CHECK(adjusted[3] == Approx(4 * 0.03));
    CHECK(adjusted[0] == Approx(3 * 0.04));
    CHECK(std::isnan(adjusted[2]));
    CHECK(adjusted[4] == 1);
    CHECK(adjusted[5] == 1);
}

TEST_CASE("the intervals of a difference and a reduction are near SciPy's paired bootstrap, counting a patient once") {
    for (const int copies : {1, 4}) {
        const Sides sides(copies);
        const PairedShares paired = paired_shares(sides.first, sides.second, sides.patients, 0);
        CHECK(paired.difference.value == Approx(-0.125));
        CHECK(std::abs(paired.difference.low + 0.18) < 0.011);
        CHECK(std::abs(paired.difference.high + 0.07) < 0.011);
        CHECK(paired.reduction.value == Approx(0.5));
        CHECK(std::abs(paired.reduction.low - 0.3243) < 0.03);
        CHECK(std::abs(paired.reduction.high - 0.6596) < 0.03);
        if (copies == 1) CHECK(paired.p / 2.2361520677804947e-05 == Approx(1));
    }
}

TEST_CASE("a reduction from too few errors has no interval, and one from none has no value") {
    const std::vector<double> one{1, 0, 0, 0, 0, 0};
    const PairedShares few = paired_shares(one, std::vector<double>{0, 1, 1, 0, 0, 0}, {}, 0);
    CHECK(few.reduction.value == -1);
    CHECK(std::isnan(few.reduction.high));
    CHECK(std::isnan(paired_shares(std::vector<double>(6), one, {}, 0).reduction.value));
}
