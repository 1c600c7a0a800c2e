#include "clinic.hpp"

#include <cmath>

using doctest::Approx;
using harness::contains;

namespace {

/// Diseased greys of 1 to 100, each `eyes` times in one patient, and healthy ones of 0 to 39.
struct Spread : Clinic {
    explicit Spread(std::size_t eyes = 1) {
        for (int grey = 1; grey <= 100; ++grey) add(std::vector(eyes, -grey));
        for (int grey = 0; grey < 40; ++grey) add({grey});
    }

    Value calibrate(Words keys, const std::string& out = "fit") const {
        keys.emplace_back("calibrator.type=platt");
        return summary("calibrate", out, keys);
    }

    static constexpr const char* fitted = "calibrator.fitted=fit/calibrator.json";
};

} // namespace

TEST_CASE_FIXTURE(Spread, "a classifier gets a threshold and probabilities, which every other task applies") {
    const Value fit = calibrate({"task.sensitivity=0.9"});
    // Halfway between the greys 10 and 11.
    CHECK(fit["threshold_log_odds"].number() == Approx(-3.95).epsilon(1e-4));
    CHECK(fit["threshold"].number() == Approx(1 / (1 + std::exp(3.95))));

    decision.clear();
    const Value evaluated = summary("evaluate", "evaluated", {fitted});
    CHECK(evaluated["sensitivity"] == 0.9);
    CHECK(evaluated["specificity"].number() == Approx(11.0 / 40));
    CHECK(evaluated["threshold"] == fit["threshold"]);
    CHECK(report("evaluated") == contains("the threshold in use"));
    // A logistic fit's probabilities add up to the number of diseased.
    double sum = 0;
    for (const auto& row : harness::read_csv(folder() / "evaluated/images.csv").rows)
        sum += std::stod(row.at("probability"));
    CHECK(sum == Approx(100).epsilon(0.01));

    CHECK(summary("predict", "predicted", {fitted})["answers"]["dr"]["dr"] == 90);
    CHECK(harness::read_csv(folder() / "predicted/worklist.csv").rows.at(0).at("group") == "100");
    CHECK(summary("robustness", "attacked", {fitted})["results"].at(0)["attacked_sensitivity"] == 0.8);

    CHECK(refusal("evaluate", {fitted, "decision.threshold=0.5"}) == contains("two thresholds"));
    CHECK(refusal("evaluate", {fitted, "decision.healthy=dr"}) == contains("other classes as diseased"));
    CHECK(refusal("calibrate", {}) == contains("name them in decision.healthy"));
}

TEST_CASE_FIXTURE(Spread, "grades are merged into two answers, and a threshold holds where probabilities round to 1") {
    const Words grades{"model.classes=[normal,mild,dr]", "model.slopes=[0,0,1000]", "model.biases=[0,0,100]"};
    Words keys = grades;
    keys.insert(keys.end(), {"decision.healthy=[normal,mild]", "task.sensitivity=0.9"});
    CHECK(calibrate(keys)["threshold_log_odds"].number() == Approx(205 - std::log(2)).epsilon(1e-4));
    decision.clear();
    keys = grades;
    keys.emplace_back(fitted);
    const Value evaluated = summary("evaluate", "evaluated", keys);
    CHECK(evaluated["confusion"]["diseased"]["diseased"] == 90);
    // Of the 4000 pairs, 741 are in the wrong order and 39 are ties.
    CHECK(evaluated["auc"].number() == Approx(1 - (741 + 39 / 2.0) / 4000));
}

TEST_CASE("a threshold with confidence is the order statistic's, and counts a patient once") {
    for (const std::size_t eyes : {1, 3}) {
        const Spread spread(eyes);
        const fovea::Value fit = spread.calibrate({"task.sensitivity=0.9", "task.confidence=0.95"});
        // By SciPy's beta quantiles, 4 misses in 100 assure 0.9108, and 5 only 0.8977.
        CHECK(fit["in_sample"]["sensitivity"] == 0.96);
        CHECK(fit["assured_sensitivity"].number() == Approx(0.91080375));
        CHECK(spread.refusal("calibrate", {"task.sensitivity=0.99", "task.confidence=0.95"}) ==
              contains("takes 299 diseased patients"));
        CHECK(spread.refusal("calibrate", {"task.confidence=0.95"}) == contains("task.sensitivity"));
    }
}

TEST_CASE_FIXTURE(Clinic, "predictive values and referrals hold at the clinic's prevalence") {
    add_many(8, {-80, -20});
    add_many(2, {-20, -20});
    add_many(9, {20, 20});
    add({80, 20});
    const Value figures = summary("evaluate", "out", {"task.prevalence=0.1", "decision.threshold=0.6"});
    CHECK(figures["threshold"] == 0.6);
    // Of 1000 eyes, 40 of the 100 diseased are referred, and 45 of the 900 healthy. Of patients, 80 and 90.
    CHECK(figures["ppv"].number() == Approx(40.0 / 85));
    CHECK(figures["npv"].number() == Approx(855.0 / 915));
    CHECK(figures["referrals_per_1000"].number() == Approx(85));
    CHECK(figures["patients"]["ppv"].number() == Approx(80.0 / 170));
    decision.clear();
    CHECK(refusal("evaluate", {"task.prevalence=0.1"}) == contains("decision.healthy"));
}

TEST_CASE_FIXTURE(Clinic, "a detector's healthy labels may be the grades 0 and 1") {
    add_many(5, {20});
    add_many(5, {-80});
    const Words detector{"model={type='linear', slopes=[1], biases=[0], output='score'}", "calibrator.type=platt",
                         "data.label_map={normal='0', dr='3'}"};
    for (const std::string healthy : {"[0]", "[0,1]"}) {
        Words keys = detector;
        keys.push_back("decision.healthy=" + healthy);
        CHECK(summary("calibrate", healthy, keys)["diseased"] == 5);
    }
}
