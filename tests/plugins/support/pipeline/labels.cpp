// What a Setup makes of labels that it would have to guess at.
#include "tasks/pipeline/setup.hpp"
#include "tests/harness/harness.hpp"

using namespace fovea;
using harness::contains, harness::toml;

namespace {

/// The photographs get lighter in the order of their labels.
struct Labelled {
    using Names = std::vector<std::string>;

    pipeline::Setup setup(const Names& labels, pipeline::Labels use = pipeline::Labels::required) const {
        std::vector<double> levels(labels.size());
        for (std::size_t i = 0; i < levels.size(); ++i) levels[i] = static_cast<double>(i) / 16;
        pipeline::SetupOptions options;
        options.data = Value::table({{"type", "greys"}, {"levels", levels}, {"labels", labels}}).update(data);
        options.model = Value::table({{"type", "linear"}}).update(model);
        options.decision = decision;
        return {harness::host(), options, use};
    }

    Names skipped(const Names& labels) const {
        Names found;
        for (const pipeline::Setup made = setup(labels); const Item& item : made.data.items())
            if (!item.skipped.empty()) found.push_back(item.label);
        return found;
    }

    doctest::String refusal(const Names& labels, pipeline::Labels use = pipeline::Labels::required) const {
        return harness::refusal([&] { setup(labels, use); });
    }

    void unnamed(std::size_t outputs) {
        model = Value::table({{"slopes", std::vector(outputs, 1.0)}, {"biases", std::vector(outputs, 0.0)}});
        decision = {};
    }

    Value data;
    Value model = toml("{slopes = [1], biases = [0], output = 'score'}");
    pipeline::DecisionOptions decision{{"normal"}, {}, {}, "", {0.5}};
};

} // namespace

TEST_CASE_FIXTURE(Labelled, "a label that means no grade is skipped, and a disease that is new is not") {
    for (const std::string label : {"Ungradable", "un-gradeable", "5_not_gradable", "UNKNOWN", "?", "N/A", "-1", "--",
                                    "unreadable", "Poor quality"})
        CHECK(skipped({"normal", "dr", label}) == Names{label});
    CHECK(skipped({"normal", "retinoblastoma", "unknown retinopathy", "+", "1", "白内障"}).empty());
    CHECK(refusal({"unknown", "?"}) == contains("there is no grade"));
}

TEST_CASE_FIXTURE(Labelled, "such a label counts where the config or the model gives it a meaning") {
    data = toml("{label_map = {ungradable = 'refer', 5 = 'ungradable'}}");
    CHECK(skipped({"normal", "ungradable", "5"}) == Names{"ungradable"});
    data = {};
    decision.healthy = {"-1"};
    CHECK(skipped({"-1", "1"}).empty());
    decision.healthy = {"good"};
    CHECK(skipped({"good", "reject", "?"}) == Names{"?"});
    unnamed(3);
    model.set("classes", Names{"normal", "dr", "ungradable"});
    CHECK(skipped({"normal", "Ungradable", "unknown"}) == Names{"unknown"});
}

TEST_CASE_FIXTURE(Labelled, "a healthy label that is not listed does not pass for a disease") {
    CHECK(refusal({"normal", "No_DR", "dr"}) == contains("\"No_DR\" is not in decision.healthy"));
    CHECK(refusal({"0", "1"}) == contains("\"0\" is not in decision.healthy"));
    CHECK(refusal({"gesund", "krank"}) == contains("every label of the data counts as diseased"));
    CHECK_NOTHROW(setup({"dr", "dr"}));
    data = toml("{label_map = {dr = 'diseased'}}");
    CHECK_NOTHROW(setup({"dr", "amd"}));
}

TEST_CASE_FIXTURE(Labelled, "numbers that sort otherwise as text are refused until the model names its outputs") {
    unnamed(11);
    CHECK(refusal({"0", "2"}) == contains("as text: 0, 1, 10, 2, 3"));
    CHECK(refusal(fovea::decision::indices(11), pipeline::Labels::any) == contains("model.classes"));
    CHECK_NOTHROW(setup({"0", "1"}));
    CHECK_NOTHROW(setup({"2", "3"}, pipeline::Labels::any));
    model.set("classes", fovea::decision::indices(11));
    CHECK_NOTHROW(setup({"0", "2"}));
    unnamed(3);
    CHECK(refusal({"1", "2", "10"}) == contains("model.classes"));
    CHECK(refusal({"amd", "DR", "normal"}) == contains("model.classes"));
}

TEST_CASE_FIXTURE(Labelled, "without a label 0 anywhere, it is open where the outputs start") {
    unnamed(3);
    CHECK(refusal({"1", "2"}) == contains("may stand for 0 or for 1"));
    CHECK_NOTHROW(setup({"0", "2"}));
    data = toml("{sample = 1}");
    CHECK_NOTHROW(setup({"0", "1", "1", "1", "2", "2", "2"}));
    data = toml("{label_map = {dr = '1', amd = '2'}}");
    CHECK_NOTHROW(setup({"dr", "amd"}));
    data = {};
    decision.healthy = {"0"};
    CHECK_NOTHROW(setup({"1", "2"}));
}

TEST_CASE_FIXTURE(Labelled,
                  "one unnamed logit that rises with the label that sorts last, the healthy one, is refused") {
    model.set("output", "logits");
    decision.cuts.clear();
    CHECK(refusal({"dr", "dr", "normal", "normal"}) == contains(R"(model.classes = ["dr", "normal"])"));
    CHECK_NOTHROW(setup({"normal", "normal", "dr", "dr"}));
    CHECK_NOTHROW(setup({"sick", "sick", "normal", "normal"}));
    CHECK(refusal({"Sick", "Sick", "normal", "normal"}) == contains("model.classes"));
    model.set("classes", Names{"dr", "normal"});
    CHECK_NOTHROW(setup({"dr", "dr", "normal", "normal"}));
}
