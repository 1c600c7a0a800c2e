#include "tests/harness/program.hpp"

#include <fovea/calibrator.hpp>

#include <algorithm>
#include <numbers>

using namespace fovea;
using doctest::Approx;

namespace {

using Scores = std::vector<double>;

Calibrator make(const std::string& type, const std::string& more = "") {
    return {harness::host(), harness::toml("{type = \"" + type + '"' + more + '}')};
}

double probability(const Calibrator& calibrator, const Value& fit, double score) {
    return 1 / (1 + std::exp(-calibrator.log_odds(fit, Scores{score}).front()));
}

harness::Csv reference(const std::string& name) {
    return harness::read_csv(harness::source_path("tests/plugins/calibrator/reference/" + name + ".csv"));
}

Value fit_reference(const Calibrator& calibrator, const std::string& name) {
    Scores healthy;
    Scores diseased;
    for (const auto& row : reference(name + ".fit").rows)
        (row.at("label") == "1" ? diseased : healthy).push_back(std::stod(row.at("score")));
    return calibrator.fit(healthy, diseased);
}

const Scores few_healthy{0.1, 0.4, 0.7, 0.2, 0.4};
const Scores few_diseased{0.35, 0.8, 0.4, 0.9, 0.65};

} // namespace

TEST_CASE("guess picks CalibratR's distributions and gives its probabilities") {
    const std::map<std::string, std::pair<const char*, const char*>> families{{"normal", {"normal", "normal"}},
                                                                              {"skewed", {"gamma", "log-normal"}},
                                                                              {"weibull", {"weibull", "normal"}},
                                                                              {"heavy", {"logistic", "t"}}};
    for (const auto& [name, expected] : families) {
        for (const std::string variant : {"1", "2"}) {
            const Calibrator guess = make("guess", ", variant = " + variant);
            const Value fit = fit_reference(guess, name);
            CHECK(fit["healthy"]["distribution"] == expected.first);
            CHECK(fit["diseased"]["distribution"] == expected.second);
            for (const auto& row : reference(name + ".expected").rows)
                CHECK(std::abs(probability(guess, fit, std::stod(row.at("score"))) -
                               std::stod(row.at("guess" + variant))) < 1e-3);
        }
    }
}

TEST_CASE("guess gives a probability however far out the score is, and variant 1 rises all the way") {
    const Scores scores{-1e300, -3000, -1, 0, 1e-300, 0.5, 3000, 1e9, 1e300};
    for (const char* name : {"normal", "skewed", "weibull", "heavy"}) {
        CHECK_NOTHROW(make("guess").log_odds(fit_reference(make("guess"), name), scores));
        const Calibrator tails = make("guess", ", variant = 1");
        CHECK(std::ranges::is_sorted(tails.log_odds(fit_reference(tails, name), scores)));
    }
}

TEST_CASE("beyond the fitted scores guess never turns back, unless the published formula is asked for") {
    // The log odds are those of N(4, 1) against N(0, 2), which are greatest at 16 / 3.
    Value fit = harness::toml("{variant = 2, prior_log_odds = 0, seen = [-3, 5]}");
    fit.set("healthy", harness::toml(R"({distribution = "normal", location = 0, scale = 2})"));
    fit.set("diseased", harness::toml(R"({distribution = "normal", location = 4, scale = 1})"));
    const auto formula = [](double x) { return std::numbers::ln2 + x * x / 8 - (x - 4) * (x - 4) / 2; };
    const Calibrator guess = make("guess");
    const Scores scores{-30, 0, 5, 5.2, 5.33, 6, 30, 1e300};
    const Scores odds = guess.log_odds(fit, scores);
    CHECK(std::ranges::is_sorted(odds));
    for (const std::size_t i : {0, 1, 2, 3}) CHECK(odds[i] == Approx(formula(scores[i])));
    CHECK(odds.back() == Approx(formula(16.0 / 3)).epsilon(1e-3));
    CHECK(guess.log_odds(Value(fit).set("published", true), Scores{30}).front() == Approx(formula(30)));
    CHECK(fit_reference(make("guess", ", published = true"), "normal")["published"] == true);

    for (const char* name : {"normal", "skewed", "weibull", "heavy"}) {
        fit = fit_reference(guess, name);
        const auto [low, high] = fit["seen"].as<Range>();
        CHECK(std::ranges::is_sorted(guess.log_odds(fit, Scores{low - 1e9, low - 10, low - 1, low - 0.01, low})));
        CHECK(std::ranges::is_sorted(guess.log_odds(fit, Scores{high, high + 0.01, high + 1, high + 10, high + 1e9})));
    }
}

TEST_CASE("guess compares tails that are too thin for a double") {
    Value fit = harness::toml("{variant = 1, prior_log_odds = 0, seen = [-103, 103]}");
    fit.set("healthy", harness::toml(R"({distribution = "normal", location = -100, scale = 1})"));
    fit.set("diseased", harness::toml(R"({distribution = "normal", location = 100, scale = 1})"));
    // The tail beyond z is exp(-z^2 / 2) / (z sqrt(2 pi)), to within 1 / z^2.
    CHECK(make("guess").log_odds(fit, Scores{1}).front() == Approx(200 + std::log(101.0 / 99)).epsilon(1e-6));
}

TEST_CASE("guess fits an exponential to scores that start at zero") {
    Scores scores(100);
    for (int i = 0; i < 100; ++i) scores[i] = -3 * std::log(1 - i / 100.0);
    const Calibrator guess = make("guess");
    const Value fit = guess.fit(scores, few_diseased);
    CHECK(fit["healthy"]["distribution"] == "exponential");
    const double mean = -3 * (std::lgamma(101) / 100 - std::log(100));
    CHECK(guess.densities(fit, Scores{1}).front().healthy == Approx(std::exp(-1 / mean) / mean));
}

TEST_CASE("guess refuses a class whose scores are all equal") {
    CHECK(harness::refusal([] { make("guess").fit(Scores{2, 2, 2}, few_diseased); }) ==
          harness::contains("healthy scores that are all 2"));
}

TEST_CASE("platt gives scikit-learn's line, also where the classes do not overlap, in any unit") {
    // sklearn.calibration._sigmoid_calibration, version 1.9, whose signs are the opposite.
    const Value fit = make("platt").fit(few_healthy, few_diseased);
    CHECK(fit["slope"].number() == Approx(3.33472).epsilon(1e-4));
    CHECK(fit["intercept"].number() == Approx(-1.62686).epsilon(1e-4));
    const Value apart = make("platt").fit(Scores{1e-9, 2e-9, 3e-9}, Scores{7e-9, 8e-9, 9e-9});
    CHECK(apart["slope"].number() == Approx(0.441381e9).epsilon(1e-4));
    CHECK(apart["intercept"].number() == Approx(-2.20691).epsilon(1e-4));
    CHECK(make("platt").densities(fit, few_healthy).empty());
}

TEST_CASE("isotonic gives scikit-learn's curve, with ties pooled") {
    // IsotonicRegression(out_of_bounds="clip"), version 1.9.
    const Calibrator isotonic = make("isotonic");
    const Value fit = isotonic.fit(few_healthy, few_diseased);
    for (const auto& [score, expected] :
         std::map<double, double>{{-5, 0}, {0.15, 0}, {0.3, 1.0 / 3}, {0.4, 0.5}, {0.68, 0.5}, {0.75, 0.75}, {5, 1}})
        CHECK(probability(isotonic, fit, score) == Approx(expected));
}
