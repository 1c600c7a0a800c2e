#include "drawings.hpp"

#include <cmath>

using namespace drawings;
using namespace harness;
using doctest::Approx;

namespace {

/// It gives 100 times the grey level: 20, 40, 60 and 80.
struct Ages : Eyes {
    Ages() {
        config = R"(
            data = {type = "greys", levels = [0.2, 0.4, 0.6, 0.8], labels = ["21", "37.5", "60", "76"]}
            model = {type = "linear", slopes = [100], biases = [0], output = "score"})";
    }
};

} // namespace

TEST_CASE_FIXTURE(Ages, "numeric labels give the mean error, the bias and the limits of agreement") {
    run("evaluate");
    // The errors are -1, 2.5, 0 and 4, whose squares about their mean add up to 15.6875.
    const double spread = 1.96 * std::sqrt(15.6875 / 3);
    CHECK(summary()["mae"].number() == Approx(1.875));
    CHECK(summary()["bias"].number() == Approx(1.375));
    CHECK(summary()["lower_limit_of_agreement"].number() == Approx(1.375 - spread));
    CHECK(summary()["upper_limit_of_agreement"].number() == Approx(1.375 + spread));
    CHECK(read(folder() / "out/report.html").find("Bland-Altman") != std::string::npos);
}

TEST_CASE_FIXTURE(Ages, "-1 is a measurement, a word among numbers is refused, and 0 and 1 stay classes") {
    run("evaluate", {R"(data.labels=["-1", "40", "n/a", "80"])"});
    CHECK(summary()["mae"].number() == Approx(7));
    CHECK(attempt("evaluate", {R"(data.labels=["20", "40", "old", "80"])"}).err == contains("2.png is \"old\""));
    run("evaluate", {R"(data.labels=["0", "0", "1", "1"])"});
    CHECK(summary()["auc"] == 1);
    CHECK_FALSE(summary().has("mae"));
}

TEST_CASE_FIXTURE(Ages, "a number holds while it stays near its clean value, and its range is in its own unit") {
    config += "\nperturbation = {type = 'illumination', contrast = 1, brightness = [0.925, 1.125]}";
    CHECK(run("robustness", {"decision.max_change=8"}).at(0).at("verdict") == "robust");
    const auto row = run("robustness", {"decision.max_change=4", "task.stop=budget", "optimizer.max_queries=40"}).at(1);
    CHECK(row.at("verdict") == "broken");
    CHECK(number(row, "score") == Approx(40));
    CHECK(number(row, "worst_score") == Approx(45));
    CHECK(number(row, "lowest_score") == Approx(37));
    CHECK(summary()["results"].at(0)["largest_rise"].number() == Approx(10));
    CHECK(summary()["results"].at(0)["largest_fall"].number() == Approx(6));
    CHECK(attempt("robustness").err == contains("decision.max_change"));
    CHECK(attempt("robustness", {"decision.max_change=4", "decision.cuts=50"}).err == contains("about classes"));
}
