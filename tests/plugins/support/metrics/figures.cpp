// Unless a formula is given, expected values are from scikit-learn 1.9: accuracy_score, f1_score, matthews_corrcoef,
// cohen_kappa_score(weights="quadratic", labels=range(4)), roc_auc_score, average_precision_score, brier_score_loss.
#include "numerics/metrics/agreement.hpp"
#include "numerics/metrics/ranking.hpp"
#include "numerics/metrics/reliability.hpp"

#include "tests/harness/harness.hpp"

#include <cmath>
#include <numeric>

using doctest::Approx;
using namespace fovea::metrics;

namespace {

void check_agreement(const std::vector<int>& truth, const std::vector<int>& answers, const std::vector<float>& weights,
                     const Agreement& expected) {
    const Agreement found = agreement(truth, answers, weights);
    CHECK(found.accuracy == Approx(expected.accuracy));
    CHECK(found.f1_weighted == Approx(expected.f1_weighted));
    CHECK(found.f1_macro == Approx(expected.f1_macro));
    CHECK(found.mcc == Approx(expected.mcc));
    CHECK((std::isnan(expected.kappa) ? std::isnan(found.kappa) : found.kappa == Approx(expected.kappa)));
}

const std::vector<double> scores{0.1, 0.4, 0.35, 0.8, 0.4, 0.7, 0.2, 0.9, 0.4, 0.65};
const std::vector<char> positive{0, 0, 1, 1, 1, 0, 0, 1, 0, 1};

} // namespace

TEST_CASE("agreement equals scikit-learn's, with and without weights") {
    const std::vector truth{0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3};
    const std::vector answers{0, 0, 1, 3, 1, 1, 0, 2, 1, 3, 3, 2};
    check_agreement(truth, answers, {}, {0.5833333, 0.5833333, 97.0 / 168, 0.4433962, 0.5894737});
    check_agreement(truth, answers, {2, 0, 1, 1, 3, 0, 1, 0, 1, 2, 1, 0},
                    {0.6666667, 0.6269841, 0.5238095, 0.5310548, 0.641791});
}

TEST_CASE("agreement equals scikit-learn's when a class is absent, or only one is present") {
    check_agreement({0, 0, 0, 3, 3, 3, 3}, {0, 1, 3, 3, 3, 0, 3}, {}, {0.5714286, 0.6, 0.3833333, 0.231455, 0.3316583});
    check_agreement({2, 2, 2, 2}, {2, 2, 0, 1}, {}, {0.5, 0.6666667, 0.2222222, 0, 0});
    check_agreement({1, 1, 1}, {1, 1, 1}, {}, {1, 1, 1, 0, fovea::undefined});
}

TEST_CASE("AUC and average precision equal scikit-learn's, with ties and with weights") {
    const Ranking ranking(scores, positive);
    CHECK(ranking.areas().auc == Approx(0.76));
    CHECK(ranking.areas().average_precision == Approx(0.7892857));
    const std::vector<float> weights{1, 2, 0, 1, 1, 3, 0, 0, 1, 1};
    CHECK(ranking.areas(weights).auc == Approx(0.6428571));
    CHECK(ranking.areas(weights).average_precision == Approx(0.5777778));
    CHECK(std::isnan(Ranking(scores, std::vector<char>(10, 1)).areas().auc));
}

TEST_CASE("a cut is the highest that reaches the sensitivity, and lies between two scores") {
    const Ranking ranking(scores, positive);
    CHECK(ranking.at_sensitivity(0.8).cut == Approx(0.375));
    CHECK(ranking.at_sensitivity(0.8).specificity == Approx(0.4));
    CHECK(ranking.at_cut(0.4).sensitivity == 0.8);
    CHECK(ranking.at_cut(0.4).specificity == 0.4);
    CHECK(ranking.at_sensitivity(0.81).cut == Approx(0.275));
    CHECK(Ranking(std::vector{1.0, 2.0, 4.0, 5.0}, std::vector<char>{0, 0, 1, 1}).most_informed().cut == 3);
}

TEST_CASE("calibration errors are the mean and the widest gap over ten bins") {
    // The bins hold 1, 1, 4, 2, 1 and 1 scores, and their gaps are 0.1, 0.2, 0.1125, 0.175, 0.2 and 0.1.
    std::vector<int> patients(scores.size());
    std::iota(patients.begin(), patients.end(), 0);
    const Reliability found(scores, positive, patients);
    CHECK(found.expected_error().value == Approx(0.14));
    CHECK(found.maximum_error().value == Approx(0.2));
}

TEST_CASE("a bootstrap interval is as wide as the number of patients makes it") {
    constexpr int images = 800;
    const auto figures = [](Weights weights) {
        double upper = 0;
        for (int i = 0; i < images / 2; ++i) upper += weight_of(weights, i);
        return std::vector{upper / images, 1.0};
    };
    std::vector<int> fours(images);
    for (int i = 0; i < images; ++i) fours[i] = i / 4;
    for (const auto& [groups, units] : {std::pair{std::vector<int>(), 800}, {fours, 200}}) {
        const auto found = bootstrap(images, groups, 0, figures);
        CHECK(found[0].value == 0.5);
        CHECK((found[0].high - found[0].low) / (2 * 1.96 * std::sqrt(0.25 / units)) == Approx(1).epsilon(0.05));
        CHECK(std::isnan(found[1].low));
    }
}
