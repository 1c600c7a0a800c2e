#include "greys.hpp"

using doctest::Approx;
using fovea::Value;
using harness::contains;

namespace {

// Two are rejected, of which one is diseased. Of the rest, one of three diseased is missed, and none of two healthy.
const std::string evaluation = std::string(Greys::check) + R"(
    task.type = "evaluate"
    data.levels = [0.05, 0.1, 0.3, 0.4, 0.45, 0.7, 0.9]
    data.labels = ["refer", "clear", "clear", "clear", "refer", "refer", "refer"]
)";

// The model alone is broken from a grey of 0.5 down.
const std::string search = std::string(Greys::check) + R"(
    task.type = "robustness"
    data.levels = [0.7]
    data.labels = ["refer"]
    perturbation = { type = "lift", strength = 0.3 }
)";

} // namespace

TEST_CASE_FIXTURE(Greys, "evaluate gives the share rejected, and the figures without those and with them referred") {
    const Value summary = summary_of(evaluation);
    const Value& quality = summary["quality"];
    CHECK(quality["images"] == 7);
    CHECK(quality["rejected"] == 2);
    CHECK(quality["rejected_share"].number() == Approx(2.0 / 7));
    CHECK(quality["labels"]["refer"]["rejected_share"] == 0.25);
    CHECK(summary["images"] == 5);
    CHECK(summary["sensitivity"].number() == Approx(2.0 / 3));
    CHECK(summary["specificity"] == 1);
    CHECK(quality["referred"]["sensitivity"] == 0.75);
    CHECK(quality["referred"]["specificity"].number() == Approx(2.0 / 3));
    CHECK(quality["referred"]["accuracy"].number() == Approx(5.0 / 7));
    CHECK(column("gradable") == "0,0,1,1,1,1,1,");
    CHECK(report() == contains("The quality check rejects 2 of 7 photographs"));
}

TEST_CASE_FIXTURE(Greys, "a rejected photograph refers its patient") {
    const Value summary = summary_of(evaluation, {R"(data.groups=["a", "b", "b", "c", "a", "d", "d"])"});
    CHECK(summary["patients"]["sensitivity"] == 0.5);
    CHECK(summary["quality"]["referred"]["patients"]["sensitivity"] == 1);
    CHECK(summary["quality"]["referred"]["patients"]["specificity"] == 0.5);
}

TEST_CASE_FIXTURE(Greys, "any model can be the check, with its own classes and threshold") {
    // The log odds of 0.05 are -2.94, which the check reaches at a grey of 0.347.
    summary_of(evaluation, {"quality_decision.threshold=0.05"});
    CHECK(column("gradable") == "0,0,0,1,1,1,1,");
    summary_of(evaluation, {R"(quality.classes=["ungradable", "fine"])"});
    CHECK(column("gradable") == "1,1,0,0,0,0,0,");
    summary_of(evaluation, {"quality.slopes=[-20, 0, 20]", "quality.biases=[4, 0, -16]",
                            R"(quality.classes=["dark", "good", "pale"])", "quality_decision.gradable=good"});
    CHECK(column("gradable") == "0,0,1,1,1,1,0,");
    summary_of(evaluation,
               {"quality.slopes=[10]", "quality.biases=[0]", "quality.output=score", "quality_decision.threshold=6"});
    CHECK(column("gradable") == "1,1,1,1,1,0,0,");
}

TEST_CASE_FIXTURE(Greys, "a check whose answer is not clear is refused") {
    for (const auto& [override, advice] : std::map<std::string, std::string>{
             {R"(quality.classes=["a", "b"])", "quality_decision.gradable"},
             {"quality_decision.gradable=good", "no class of the check"},
             {R"(quality_decision.gradable=["gradable", "ungradable"])", "would reject nothing"},
             {"quality_decision.threshold=2", "between 0 and 1"},
             {"quality.output=score", "quality_decision.threshold"}}) {
        const harness::Result result = attempt(evaluation, {override});
        CHECK(result.status == 2);
        CHECK(result.err == contains(advice));
    }
    CHECK(attempt("task.type = 'predict'\ndata.levels = [0.1]\nquality_decision.threshold = 0.3").err ==
          contains("add [quality]"));
}

TEST_CASE_FIXTURE(Greys, "a run does not resume with a check whose weights have changed") {
    scratch.write("check.linear", "one");
    summary_of(evaluation, {"quality.weights=check.linear"});
    CHECK(attempt(evaluation, {"quality.weights=check.linear"}).status == 0);
    scratch.write("check.linear", "another");
    const harness::Result resumed = attempt(evaluation, {"quality.weights=check.linear"});
    CHECK(resumed.status == 2);
    CHECK(resumed.err == contains("changed"));
}

TEST_CASE_FIXTURE(Greys, "a change of answer that passes the check is a silent failure") {
    // The check now rejects below 0.45, so only greys from there to 0.5 are silent failures.
    const Value summary = summary_of(search, {"quality.biases=[0, 9]"});
    CHECK(summary["results"].at(0)["diseased_turned_healthy"] == 1);
    CHECK(column("verdict") == "broken,");
    const double grey = 0.7 + std::stod(column("amount"));
    CHECK(grey >= 0.45);
    CHECK(grey <= 0.5);
    CHECK(std::stod(column("worst_margin")) == Approx(std::max(10 * grey - 5, 9 - 20 * grey)).epsilon(1e-4));
}

TEST_CASE_FIXTURE(Greys, "a change of answer that the check always rejects is none") {
    // The greater of 10 g - 5 and 12 - 20 g is least where they meet, at 2/3.
    const Value summary =
        summary_of(search, {"quality.biases=[0, 12]", "task.stop=budget", "optimizer.max_queries=60"});
    CHECK(summary["results"].at(0)["diseased_turned_healthy"] == 0);
    CHECK(column("verdict") == "robust,");
    CHECK(std::stod(column("worst_margin")) == Approx(2.0 / 3).epsilon(0.05));
}

TEST_CASE_FIXTURE(Greys, "a photograph that is rejected as taken is not searched, and is never robust") {
    const Value summary = summary_of(search, {"data.levels=[0.9, 0]", R"(data.labels=["refer", "clear"])"});
    CHECK(column("verdict") == "robust,ungradable,");
    CHECK(column("gradable") == "1,0,");
    CHECK(summary["quality"]["rejected"] == 1);
    CHECK(summary["results"].at(0)["images"] == 1);
}

TEST_CASE_FIXTURE(Greys, "a run whose every photograph is rejected says so") {
    for (const std::string& config : {evaluation, search}) {
        const Value summary = summary_of(config, {"quality.biases=[0, 100]"});
        CHECK(summary["quality"]["rejected_share"] == 1);
        CHECK(report() == contains("rejects every photograph"));
    }
}
