#include "eyes.hpp"
#include "tasks/results/paired.hpp"

#include <doctest/doctest.h>

#include <set>

using namespace fovea;
using doctest::Approx;

TEST_CASE("the Brier score is the mean squared error, by photograph, by the worse eye, and summed over three answers") {
    Eyes eyes;
    eyes.add(0, true, 0.9);
    eyes.add(0, false, 0.2);
    eyes.add(1, false, 0.6);
    CHECK(values_of(eyes.rows(), {"brier"})["brier"].number() == Approx((0.01 + 0.04 + 0.36) / 3));
    CHECK(measure_patients(eyes.rows(), {"brier"}, 0)["patients"]["brier"].number() == Approx((0.01 + 0.36) / 2));

    const results::AnswerTable three{{.answers = {"a", "b", "c"}, .has_probabilities = true},
                                     {{.truth = 1, .predicted = 1, .probabilities = {0.2, 0.7, 0.1}}}};
    CHECK(values_of(results::Rows::of(three), {"brier"})["brier"].number() == Approx(0.04 + 0.09 + 0.01));
}

TEST_CASE("every figure is defined in one way, under a key of its own, and says how its interval is made") {
    std::set<std::string> keys;
    for (const results::Figure& figure : results::all_figures()) {
        CAPTURE(figure.key);
        CHECK(keys.insert(figure.key).second);
        const std::array ways{figure.hit != nullptr, figure.statistic != nullptr, figure.estimate != nullptr};
        CHECK(std::ranges::count(ways, true) == 1);
        CHECK_FALSE(figure.interval_method().empty());
    }
}

TEST_CASE("any usual figure can be tested between two models: a better one differs, and the same one does not") {
    Eyes poor;
    Eyes good;
    for (int patient = 0; patient < 80; ++patient) {
        const bool diseased = patient % 2 == 0;
        const auto probability = [&](bool right) { return diseased == right ? 0.9 : 0.1; };
        poor.add(patient, diseased, probability(patient >= 40));
        good.add(patient, diseased, probability(patient >= 8));
    }
    for (const std::string& key : results::usual_keys()) {
        CAPTURE(key);
        const results::Figure& figure = *results::NamedFigure(key).figure;
        if (!figure.applies(good.rows())) continue;
        CHECK(difference(figure, good.rows(), good.rows(), 0).p == 1);
        const results::Difference found = difference(figure, poor.rows(), good.rows(), 0);
        CHECK(found.p < 0.05);
        CHECK((figure.better == results::Better::higher ? found.change.low > 0 : found.change.high < 0));
    }
}
