// Simulated studies, in which the true value of each figure is known in closed form.
#include "eyes.hpp"
#include "tasks/results/strata.hpp"

#include <doctest/doctest.h>
#include <fovea/random.hpp>

#include <ranges>

using namespace fovea;

namespace {

constexpr int studies = 200;

/// Half of the patients have a probability of `error`, and half of 1 - `error`, and it comes true that often.
Eyes study(Random& random, double error, int patients, int eyes_each) {
    Eyes eyes;
    for (int patient = 0; patient < patients; ++patient) {
        const double probability = random.uniform() < 0.5 ? error : 1 - error;
        const bool diseased = random.uniform() < probability;
        for (int eye = 0; eye < eyes_each; ++eye) eyes.add(patient, diseased, probability);
    }
    return eyes;
}

std::map<std::string, double> truths(double error) {
    const double right = 1 - error;
    const double referred = 0.08 * right + 0.92 * error;
    return {{"accuracy", right},
            {"sensitivity", right},
            {"f1_macro", right},
            {"auc", right},
            {"average_precision", right * right + error / 2},
            {"mcc", 2 * right - 1},
            {"kappa_quadratic", 2 * right - 1},
            {"brier", error * right},
            {"ece", 0},
            {"mce", 0},
            {"ppv", 0.08 * right / referred},
            {"npv", 0.92 * right / (1 - referred)},
            {"referrals_per_1000", 1000 * referred}};
}

} // namespace

TEST_CASE("each interval holds the truth in at least 92% of small studies, also where errors are rare or eyes alike") {
    for (const auto& [error, patients, eyes_each] : {std::tuple{0.05, 60, 1}, {0.02, 40, 1}, {0.25, 30, 2}}) {
        CAPTURE(error);
        const std::map<std::string, double> truth = truths(error);
        results::Keys keys;
        std::ranges::copy(std::views::keys(truth), std::back_inserter(keys));
        std::map<std::string, int> held;
        std::map<std::string, double> width;
        Random random(5);
        for (int round = 0; round < studies; ++round) {
            const Value figures = measure(study(random, error, patients, eyes_each).rows(), keys, round);
            for (const auto& [key, value] : truth) {
                const blocks::Estimate estimate = results::estimate_in(figures, key);
                held[key] += estimate.low <= value && value <= estimate.high ? 1 : 0;
                width[key] += (estimate.high - estimate.low) / studies;
            }
        }
        for (const auto& each : held) CHECK_MESSAGE(each.second >= 0.92 * studies, each.first);
        // Here the AUC is the accuracy, so an interval that holds by being wide would show.
        CHECK(width["auc"] < 1.25 * width["accuracy"]);
    }
}

TEST_CASE("the worst of equal strata is called more than chance at most 5% of the time, though eyes are alike") {
    constexpr int rounds = 500;
    Random random(3);
    int rejected = 0;
    for (int round = 0; round < rounds; ++round) {
        Eyes eyes;
        for (int patient = 0; patient < 90; ++patient) {
            const bool found = random.uniform() < 0.75;
            for (int eye = 0; eye < 4; ++eye) {
                const bool hit = random.uniform() < 0.8 ? found : random.uniform() < 0.75;
                eyes.add(patient, true, hit ? 1 : 0).item.strata["camera"] = std::to_string(patient % 3);
            }
        }
        rejected += worst_strata(eyes.rows(), {"sensitivity"})["camera"]["sensitivity"]["p"].number() < 0.05 ? 1 : 0;
    }
    CHECK(rejected > 0);
    CHECK(rejected <= 0.05 * rounds);
}
