#include "tests/harness/program.hpp"

using doctest::Approx;
using fovea::Value;
using harness::contains;

namespace {

// The answer is "a" below a grey of 1/3, "c" above 2/3, else "b".
const std::string three_classes = R"(
task = { type = "evaluate" }
model = { type = "linear", slopes = [0, 9, 18], biases = [0, -3, -9], classes = ["a", "b", "c"] }
[data]
type = "greys"
levels = [0.1, 0.2, 0.4, 0.3, 0.55, 0.62, 0.72, 0.44, 0.83, 0.93]
labels = ["a", "a", "a", "b", "b", "b", "b", "c", "c", "c"]
sources = ["x", "y", "x", "x", "y", "x", "y", "x", "y", "x"]
)";

const std::string detector = R"(
task = { type = "evaluate" }
model = { type = "linear", slopes = [10], biases = [0], output = "score" }
[data]
type = "greys"
levels = [0.1, 0.2, 0.6, 0.4, 0.8, 0.9]
labels = ["normal", "normal", "normal", "amd", "dr", "dr"]
)";

struct Evaluation {
    harness::Scratch scratch;

    Value summary_of(const std::string& config, const std::vector<std::string>& overrides = {}) const {
        const auto result = harness::run_config(scratch, config, overrides);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_json(scratch / "out/summary.json");
    }
};

} // namespace

TEST_CASE_FIXTURE(Evaluation, "the figures are scikit-learn's, overall and for each source") {
    // Version 1.9, on the softmax of the same logits.
    const Value summary = summary_of(three_classes);
    for (const auto& [key, expected] : std::map<std::string, double>{{"accuracy", 0.6},
                                                                     {"f1_weighted", 0.6},
                                                                     {"f1_macro", 0.6111111},
                                                                     {"mcc", 0.3939394},
                                                                     {"kappa_quadratic", 0.6666667},
                                                                     {"auc", 0.8531746},
                                                                     {"average_precision", 0.8138889}}) {
        CHECK(summary[key].number() == Approx(expected));
        CHECK(summary["intervals"][key].at(0).number() < expected);
        CHECK(summary["intervals"][key].at(1).number() > expected);
    }
    CHECK(summary["sources"]["x"]["images"] == 6);
    CHECK(summary["sources"]["x"]["accuracy"] == 0.5);
    CHECK(summary["sources"]["x"]["auc"].number() == Approx(0.75));
    CHECK(summary["classes"]["b"]["sensitivity"] == 0.5);
    CHECK(summary["classes"]["b"]["specificity"].number() == Approx(4.0 / 6));
    CHECK(summary["confusion"]["b"] == harness::toml("{a = 1, b = 2, c = 1}"));
}

TEST_CASE_FIXTURE(Evaluation, "the report shows the mistakes, the most confident first") {
    summary_of(three_classes);
    const std::string page = harness::read(scratch / "out/report.html");
    // "b" is most probable at a grey of 0.5, and 7.png is the nearest mistake to that.
    CHECK(page.find("<b>7.png</b>") < page.find("<b>2.png</b>"));
    CHECK(page.find("<b>2.png</b>") != std::string::npos);
    CHECK(page.find("<b>0.png</b>") == std::string::npos);
    CHECK(page.find("data:image/jpeg") != std::string::npos);
}

TEST_CASE_FIXTURE(Evaluation, "an absent class is left out of the mean AUC") {
    const Value summary =
        summary_of(three_classes, {"data.levels=[0.1, 0.8, 0.7, 0.9]", R"(data.labels=["a", "a", "c", "c"])"});
    CHECK(summary["auc"] == 0.75);
    CHECK(summary["classes"]["b"]["sensitivity"].is_null());
}

TEST_CASE_FIXTURE(Evaluation, "one class alone has an accuracy, and no AUC") {
    const Value summary = summary_of(three_classes, {"data.levels=[0.1, 0.5]", R"(data.labels=["a", "a"])"});
    CHECK(summary["accuracy"] == 0.5);
    CHECK(summary["mcc"] == 0);
    CHECK(summary["auc"].is_null());
}

TEST_CASE_FIXTURE(Evaluation, "the wrong disease still counts as disease found") {
    const Value summary = summary_of(three_classes, {R"(decision.healthy=["a"])"});
    CHECK(summary["sensitivity"].number() == Approx(6.0 / 7));
    CHECK(summary["specificity"].number() == Approx(2.0 / 3));
    CHECK(summary["disease_auc"].number() == Approx(20.0 / 21));
}

TEST_CASE_FIXTURE(Evaluation, "a detector without a threshold is ranked, and not judged") {
    const Value summary = summary_of(detector, {R"(decision.healthy=["normal"])"});
    CHECK(summary["auc"].number() == Approx(8.0 / 9));
    CHECK(summary["average_precision"].number() == Approx((1 + 1 + 0.75) / 3));
    CHECK(summary["labels"]["dr"]["mean_score"].number() == Approx(8.5));
    CHECK_FALSE(summary.has("accuracy"));
}

TEST_CASE_FIXTURE(Evaluation, "a detector with a cut is a classifier") {
    const Value summary = summary_of(detector, {R"(decision.healthy=["normal"])", "decision.cuts=[5]"});
    CHECK(summary["accuracy"].number() == Approx(4.0 / 6));
    CHECK(summary["auc"].number() == Approx(8.0 / 9));
    CHECK(summary["labels"]["amd"]["called_diseased"] == 0);
}

TEST_CASE_FIXTURE(Evaluation, "a detector is refused until it is told which labels are healthy") {
    const auto unsaid = harness::run_config(scratch, detector);
    CHECK(unsaid.status == 2);
    CHECK(unsaid.err == contains("decision.healthy"));
}

TEST_CASE_FIXTURE(Evaluation, "a skipped image counts in no figure") {
    const Value summary = summary_of(three_classes, {"data.levels=[-1, 0.5]", "data.on_error=skip"});
    CHECK(summary["images"] == 1);
    CHECK(summary["auc"].is_null());
}
