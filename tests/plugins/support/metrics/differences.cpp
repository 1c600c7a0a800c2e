#include "numerics/metrics/auc_difference.hpp"
#include "numerics/metrics/noninferiority.hpp"
#include "numerics/metrics/paired.hpp"

#include <fovea/random.hpp>

#include <doctest/doctest.h>

#include <array>

using doctest::Approx;
using namespace fovea::metrics;

namespace {

struct Pairs {
    std::vector<double> first;
    std::vector<double> second;
    std::vector<int> patients;

    Pairs() = default;
    /// Of `count` patients, the first model alone is right for `lost`, and the second alone for `gained`.
    Pairs(int lost, int gained, int count, int eyes = 1) {
        for (int patient = 0; patient < count; ++patient)
            for (int eye = 0; eye < eyes; ++eye) add(patient, patient < lost, patient >= count - gained);
    }

    void add(int patient, bool lost, bool gained) {
        first.push_back(gained ? 0 : 1);
        second.push_back(lost ? 0 : 1);
        patients.push_back(patient);
    }

    NonInferiority within(double tolerance) const { return non_inferiority(first, second, patients, tolerance); }
};

/// Each eye shares its patient's fate with the chance `alike`. A patient has 1 to `most_eyes` photographs.
Pairs simulate(fovea::Random& random, int patients, std::size_t most_eyes, double alike, double lost, double gained) {
    Pairs pairs;
    for (int patient = 0; patient < patients; ++patient) {
        const double shared = random.uniform();
        for (std::size_t eye = 1 + random.below(most_eyes); eye > 0; --eye) {
            const double draw = random.uniform() < alike ? shared : random.uniform();
            pairs.add(patient, draw < lost, draw > 1 - gained);
        }
    }
    return pairs;
}

} // namespace

TEST_CASE("Tango's limits match those from SciPy's numerical likelihood, and count a patient once") {
    for (const int eyes : {1, 4}) {
        const auto limits = [&](int lost, int gained, int count) {
            return Pairs(lost, gained, count, eyes).within(0.05).difference;
        };
        CHECK(limits(2, 12, 50).low == Approx(0.0611124));
        CHECK(limits(2, 12, 50).high == Approx(0.3447087));
        CHECK(limits(7, 3, 200).low == Approx(-0.0576539));
        CHECK(limits(1, 0, 44).high == Approx(0.0593932));
        CHECK(limits(0, 0, 100).low == Approx(-0.0369935));
        CHECK(limits(10, 0, 10).low == -1);
    }
}

TEST_CASE("too few patients are no pass, and as many as are asked for are one") {
    const NonInferiority few = Pairs(0, 0, 20, 2).within(0.02);
    CHECK_FALSE(few.shown);
    CHECK_FALSE(few.worse);
    // Without a change the lower limit is -z^2 / (n + z^2).
    CHECK(few.patients_needed == 189);
    CHECK(Pairs().within(0.02).patients_needed == 189);
    CHECK_FALSE(Pairs(0, 0, 188, 2).within(0.02).shown);
    CHECK(Pairs(0, 0, 189, 2).within(0.02).shown);

    const int hundreds = static_cast<int>(Pairs(3, 2, 100).within(0.02).patients_needed) / 100;
    CHECK_FALSE(Pairs(3 * hundreds, 2 * hundreds, 100 * hundreds).within(0.02).shown);
    CHECK(Pairs(3 * hundreds + 3, 2 * hundreds + 2, 100 * hundreds + 100).within(0.02).shown);

    const NonInferiority bad = Pairs(30, 0, 100).within(0.02);
    CHECK(bad.worse);
    CHECK(std::isnan(bad.patients_needed));
}

TEST_CASE("a model that is worse by just the tolerance passes at most 5% of the time, and an equal one mostly") {
    constexpr int rounds = 400;
    constexpr double tolerance = 0.05;
    fovea::Random random(1);
    const auto passes = [&](int patients, std::size_t eyes, double alike, double lost, double gained) {
        int count = 0;
        for (int round = 0; round < rounds; ++round)
            count += simulate(random, patients, eyes, alike, lost, gained).within(tolerance).shown ? 1 : 0;
        return static_cast<double>(count) / rounds;
    };
    for (const int patients : {75, 250})
        for (const double gained : {0.0, 0.05}) {
            CAPTURE(patients);
            CAPTURE(gained);
            CHECK(passes(patients, 1, 0, gained + tolerance, gained) <= 0.05);
            CHECK(passes(patients, 4, 0.7, gained + tolerance, gained) <= 0.05);
            CHECK(passes(patients, 4, 1, gained + tolerance, gained) <= 0.05);
        }
    CHECK(passes(400, 2, 0.7, 0.02, 0.02) > 0.9);
}

TEST_CASE("five patients with four photographs each are five tosses of a coin") {
    const Pairs pairs(5, 0, 40, 4);
    const PairedShares shares = paired_shares(pairs.first, pairs.second, pairs.patients, 0);
    CHECK(shares.p == Approx(2.0 / 32));
    CHECK(shares.first_higher == 20);
    CHECK(shares.groups_first_higher == 5);
}

TEST_CASE("the difference of AUCs matches DeLong's covariances in NumPy, however often a patient is photographed") {
    for (const int copies : {1, 3}) {
        std::vector<double> first;
        std::vector<double> second;
        std::vector<char> positive;
        std::vector<int> patients;
        for (int copy = 0; copy < copies; ++copy) {
            first.insert(first.end(), {0.1, 0.4, 0.35, 0.8, 0.2, 0.4, 0.7, 0.65, 0.3, 0.9, 0.55, 0.05});
            second.insert(second.end(), {0.2, 0.1, 0.6, 0.7, 0.3, 0.5, 0.9, 0.4, 0.4, 0.8, 0.75, 0.35});
            positive.insert(positive.end(), {0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 1, 0});
            for (int patient = 0; patient < 12; ++patient) patients.push_back(patient);
        }
        const AucDifference found = auc_difference(first, second, positive, patients);
        CHECK(found.first == Approx(0.875));
        CHECK(found.second == Approx(1));
        CHECK(found.difference.low == Approx(-0.07943495));
        CHECK(found.p == Approx(0.23076009));
        CHECK(auc_difference(first, first, positive, patients).p == 1);
    }
}

TEST_CASE("equal AUCs differ at the 5% level about 5% of the time, though a patient's eyes are alike") {
    constexpr int rounds = 600;
    fovea::Random random(2);
    int rejected = 0;
    for (int round = 0; round < rounds; ++round) {
        Pairs scores;
        std::vector<char> positive;
        for (int patient = 0; patient < 60; ++patient) {
            const std::array shared{random.normal(), random.normal()};
            for (int eye = 0; eye < 3; ++eye) {
                positive.push_back(patient % 2 == 0 && random.uniform() < 0.7 ? 1 : 0);
                scores.first.push_back(positive.back() + shared[0] + 0.3 * random.normal());
                scores.second.push_back(positive.back() + shared[1] + 0.3 * random.normal());
                scores.patients.push_back(patient);
            }
        }
        rejected += auc_difference(scores.first, scores.second, positive, scores.patients).p < 0.05 ? 1 : 0;
    }
    CHECK(rejected > 0.025 * rounds);
    CHECK(rejected < 0.085 * rounds);
}
