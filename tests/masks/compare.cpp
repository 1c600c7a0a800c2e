#include "drawings.hpp"

using namespace drawings;
using namespace harness;
using doctest::Approx;

namespace {

/// Twelve eyes with a true square of 400 pixels, of which 100 or more are faint. The model `strict` misses those.
struct TwoModels : Eyes {
    TwoModels() {
        for (int i = 0; i < 12; ++i) {
            write(fmt::format("eyes/{}.pgm", i), drawn({{10 + i, 10, 20, 20}, {10 + i, 10, 20, 5 + i % 2, 180}}));
            write(fmt::format("masks/{}.pgm", i), drawn({{10 + i, 10, 20, 20}}));
        }
        config += "data.masks = 'masks'\n";
    }

    void run_both(const std::string& task, Words more = {}) const {
        for (const char* name : {"usual", "strict"}) {
            run(task, more);
            std::filesystem::rename(folder() / "out", folder() / name);
            more.emplace_back("model.biases=-8");
        }
    }

    int compare(const Words& more = {}) const {
        std::filesystem::remove_all(folder() / "out");
        const Result result = run_config(*this, "task = {type = 'compare', runs = ['usual', 'strict']}", more);
        REQUIRE_MESSAGE((result.status == 0 || result.status == 3), result.err);
        return result.status;
    }

    const double strict_dice = (600.0 / 700 + 560.0 / 680) / 2;
};

} // namespace

TEST_CASE_FIXTURE(TwoModels, "two segmenters are compared by Dice, and gated on it") {
    run_both("evaluate");
    compare({"task.baseline=usual"});
    const fovea::Value tested = summary()["differences"].at(0);
    CHECK(tested["figure"] == "dice");
    CHECK(tested["difference"].number() == Approx(strict_dice - 1));
    CHECK(tested["p"].number() < 0.001);
    CHECK(compare({"task.baseline=usual", "task.tolerance=0.05"}) == 3);
    CHECK(compare({"task.baseline=usual", "task.tolerance=0.25"}) == 0);
    CHECK(compare({"task.baseline=strict", "task.tolerance=0.05"}) == 0);
    CHECK(summary()["better"] == 1);
}

TEST_CASE_FIXTURE(TwoModels, "searches of two segmenters are compared by their worst Dice") {
    run_both("robustness", {"perturbation.type=slide", "decision.min_dice=0.5"});
    compare();
    for (const fovea::Value results = summary()["results"]; const fovea::Value& result : results.items())
        CHECK(result["worst_dice"].number() == Approx(result["model"] == "usual" ? 1 : strict_dice));
}

TEST_CASE_FIXTURE(TwoModels, "two regressors are compared by their mean error") {
    config = R"(
        data = {type = "greys", levels = [0.2, 0.4, 0.6], labels = ["21", "38", "60"]}
        model = {type = "linear", slopes = [100], biases = [0], output = "score"})";
    run_both("evaluate");
    compare({"task.baseline=usual"});
    CHECK(summary()["differences"].at(0)["figure"] == "mae");
    CHECK(summary()["differences"].at(0)["difference"].number() == Approx((9 + 6 + 8 - 3) / 3.0));
}
