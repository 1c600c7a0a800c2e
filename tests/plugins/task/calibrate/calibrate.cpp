#include "tests/harness/program.hpp"

#include <cmath>

using doctest::Approx;
using fovea::Value;
using harness::contains;

namespace {

std::string reference(const std::string& name) {
    return harness::source_path("tests/plugins/calibrator/reference/" + name + ".csv");
}

struct Calibration {
    harness::Scratch scratch;

    harness::Result run(std::vector<std::string> overrides) const {
        overrides.emplace_back("--fresh");
        return harness::run_config(scratch, R"(task = { type = "calibrate" })", overrides);
    }

    Value summary_of(const std::vector<std::string>& overrides) const {
        const auto result = run(overrides);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(scratch / "out/summary.json");
    }

    doctest::String refusal(const std::vector<std::string>& overrides) const {
        const auto result = run(overrides);
        CHECK(result.status == 2);
        return result.err;
    }

    /// The override for a table whose row i is `row(i)`.
    std::string scores(int count, const std::function<std::string(int)>& row, std::string table = "score,label") const {
        for (int i = 0; i < count; ++i) table += '\n' + row(i);
        return "task.scores=" + scratch.write("scores.csv", table).string();
    }

    /// CalibratR's probabilities, with their odds multiplied by `factor`.
    void check_probabilities(const std::string& variant, double factor = 1) const {
        const auto found = harness::read_csv(scratch / "out/probabilities.csv").rows;
        const auto expected = harness::read_csv(reference("skewed.expected")).rows;
        REQUIRE(found.size() == expected.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            const double p = std::stod(expected[i].at(variant));
            CHECK(std::abs(std::stod(found[i].at("probability")) - factor * p / (factor * p + 1 - p)) < 1e-3);
        }
    }

    std::string fit = "task.scores=" + reference("skewed.fit");
    std::string apply = "task.apply=" + reference("skewed.expected");
};

std::string row(double score, int label) {
    return std::to_string(score) + ',' + std::to_string(label);
}

} // namespace

TEST_CASE_FIXTURE(Calibration, "a stored calibrator answers as CalibratR does, and keeps its variant") {
    summary_of({fit, apply, "calibrator.variant=1"});
    check_probabilities("guess1");
    std::filesystem::copy(scratch / "out/calibrator.json", scratch / "kept.json");
    summary_of({apply, "calibrator.fitted=kept.json"});
    check_probabilities("guess1");
}

TEST_CASE_FIXTURE(Calibration, "prevalence moves the odds and the predictive values by Bayes's rule") {
    const Value summary = summary_of({fit, apply, "calibrator.prevalence=0.05"});
    const double diseased = summary["diseased"].number();
    check_probabilities("guess2", (0.05 / 0.95) / (diseased / (summary["images"].number() - diseased)));
    const double found = 0.05 * summary["sensitivity"].number();
    const double cleared = 0.95 * summary["specificity"].number();
    CHECK(summary["ppv"].number() == Approx(found / (found + 0.95 - cleared)));
    CHECK(summary["npv"].number() == Approx(cleared / (cleared + 0.05 - found)));
    CHECK(summary["referrals_per_1000"].number() == Approx(1000 * (found + 0.95 - cleared)));
}

TEST_CASE_FIXTURE(Calibration, "the threshold is the highest with the wanted sensitivity") {
    // Healthy 0..9, diseased 5.5..14.5.
    const Value summary =
        summary_of({scores(20, [](int i) { return i < 10 ? row(i, 0) : row(i - 4.5, 1); }), "task.sensitivity=0.9"});
    CHECK(summary["threshold"] == 6.25);
    CHECK(summary["in_sample"] == harness::toml("{sensitivity = 0.9, specificity = 0.7}"));
}

TEST_CASE_FIXTURE(Calibration, "a patient's other eye does not leak into the fit that judges this one") {
    // Only patient 0 is diseased at a score of 0. Seen, it is 50% there; unseen, 0%, an error of 1 for each eye.
    const auto eyes = [](int i) {
        return row(i < 16 ? 0 : 1, i < 8 || i >= 16 ? 1 : 0) + ',' + std::to_string(i < 8 ? 0 : i);
    };
    const Value summary = summary_of({scores(24, eyes, "score,label,group"), "calibrator.type=isotonic"});
    CHECK(summary["brier"].number() > 8.0 / 24);
}

TEST_CASE_FIXTURE(Calibration, "the error that chance gives is the binomial's, and counts a patient once") {
    scratch.write("even.json", R"({"format": 1, "type": "platt", "fit": {"slope": 0, "intercept": 0},
                                   "diseased_share": 0.5, "threshold": 0, "support": [0, 1]})");
    const auto by_chance = [&](int eyes_each) {
        const auto eye = [=](int i) { return row(i, i / 200) + ',' + std::to_string(i / eyes_each); };
        return summary_of({scores(400, eye, "score,label,group"), "calibrator.fitted=even.json"})["ece_by_chance"];
    };
    // Every probability is a half, so the error is that of a share: 1.96 sqrt(0.25 / patients).
    CHECK(by_chance(1).number() == Approx(0.049).scale(0).epsilon(0.11));
    CHECK(by_chance(4).number() == Approx(0.098).scale(0).epsilon(0.11));
}

TEST_CASE_FIXTURE(Calibration, "a curve that falls, and scores the wrong way round, are warned of") {
    CHECK(run({"task.scores=" + reference("heavy.fit")}).err == contains("not monotone"));
    CHECK(run({"task.scores=" + reference("heavy.fit"), "calibrator.variant=1"}).err != contains("not monotone"));
    CHECK(run({scores(20, [](int i) { return row(-i, i / 10); })}).err == contains("mostly score lower"));
}

TEST_CASE_FIXTURE(Calibration, "scores that can teach nothing are refused with the reason") {
    CHECK(refusal({scores(20, [](int i) { return row(i, 0); })}) ==
          contains("only one class: 20 healthy and 0 diseased"));
    CHECK(refusal({scores(6, [](int i) { return row(i, i % 2); })}) == contains("too few scores"));
    CHECK(refusal({scores(20, [](int i) { return row(3, i % 2); })}) == contains("constant, all 3"));
    CHECK(refusal({scores(20, [](int i) { return row(i, i % 3); })}) == contains("scores.csv:4: the label is \"2\""));
    CHECK(refusal({scores(20, [](int i) { return row(i == 1 ? fovea::undefined : i, i % 2); })}) ==
          contains("scores.csv:3"));
    CHECK(refusal({}) == contains("no labelled scores"));
}

TEST_CASE_FIXTURE(Calibration, "a damaged or newer calibrator file is refused by name") {
    const std::string whole =
        R"({"format": 1, "type": "platt", "fit": {"slope": 1}, "diseased_share": 0.5, "threshold": 0, "support": [0, 1]})";
    for (const auto& [text, reason] : std::map<std::string, std::string>{
             {R"({"format": 3})", "format 3"}, {"[]", "no \"format\""}, {whole, "not a number"}}) {
        scratch.write("bad.json", text);
        const auto message = refusal({apply, "calibrator.fitted=bad.json"});
        CHECK(message == contains("bad.json"));
        CHECK(message == contains(reason));
    }
}

TEST_CASE_FIXTURE(Calibration, "a run is not resumed on other scores") {
    summary_of({scores(20, [](int i) { return row(i, i % 2); })});
    const auto again = harness::run_config(scratch, R"(task = { type = "calibrate" })",
                                           {scores(22, [](int i) { return row(i, i % 2); })});
    CHECK(again.status == 2);
    CHECK(again.err == contains("has changed"));
}
