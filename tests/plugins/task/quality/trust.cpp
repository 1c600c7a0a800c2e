#include "greys.hpp"

using fovea::Value;
using harness::contains;

namespace {

const std::string photographs = R"(
    task.type = "predict"
    data.levels = [0.3, 0.95, 0.58, 0.1, 0.52, 0.8]
)";
const std::string lift = "perturbation = { type = 'lift', strength = 0.1 }\n";

} // namespace

TEST_CASE_FIXTURE(Greys, "each photograph gets a word, and the worklist is sorted by it and then by score") {
    const Value summary = summary_of(photographs + check + lift, {"data.levels=[0.3, 0.95, 0.58, 0.1, 0.8]"});
    CHECK(column("trust") == "steady,steady,fragile,ungradable,steady,");
    CHECK(column("image", "worklist.csv") == "3.png,2.png,1.png,4.png,0.png,");
    CHECK(column("predicted", "worklist.csv") == "ungradable,refer,refer,refer,clear,");
    CHECK(summary["trust"] == harness::toml("{ungradable = 1, fragile = 1, unsure = 0, steady = 3}"));
    CHECK(summary["images"] == 5);
    CHECK(report() == contains("can turn to clear"));
}

TEST_CASE_FIXTURE(Greys, "with a check alone, an answer within odds of 2 to 1 is unsure") {
    summary_of(photographs + check);
    CHECK(column("trust") == "steady,steady,steady,ungradable,unsure,steady,");
}

TEST_CASE_FIXTURE(Greys, "a search tests the model's own answer, whatever the label") {
    summary_of(photographs + lift, {R"(data.labels=["refer", "clear", "other", "", "clear", "refer"])"});
    CHECK(column("trust") == "steady,steady,fragile,steady,fragile,steady,");
    CHECK(column("predicted") == "clear,refer,refer,clear,refer,refer,");
}

TEST_CASE_FIXTURE(Greys, "a change that the check rejects does not make a photograph fragile") {
    summary_of(photographs + check + lift, {"data.levels=[0.58]", "quality.biases=[0, 11]"});
    CHECK(column("trust") == "steady,");
}

TEST_CASE_FIXTURE(Greys, "a search that runs out leaves a photograph unsure, unless the fault can give no bound") {
    summary_of(photographs + lift, {"data.levels=[0.9]", "optimizer.max_queries=1"});
    CHECK(column("trust") == "unsure,");
    summary_of(photographs + lift, {"data.levels=[0.9]", "optimizer.max_queries=20", "perturbation.smooth=false"});
    CHECK(column("trust") == "steady,");
}

TEST_CASE_FIXTURE(Greys, "no further fault is tried once one has changed the answer") {
    const std::string one = "[[perturbation]]\ntype = 'lift'\nstrength = 0.1\n";
    const std::string two = one + "[[perturbation]]\ntype = 'lift'\nstrength = 0.05\n";
    const std::vector<std::string> fragile{"data.levels=[0.58]", "task.batch_size=1"};
    CHECK(summary_of(photographs + two, fragile)["forward_passes"] ==
          summary_of(photographs + one, fragile)["forward_passes"]);
    summary_of(photographs + two + "[[perturbation]]\ntype = 'lift'\nstrength = 0.35\n");
    CHECK(column("trust") == "fragile,steady,fragile,steady,fragile,fragile,");
}

TEST_CASE_FIXTURE(Greys, "without a check or a fault there is no trust, and an optimizer is refused") {
    CHECK_FALSE(summary_of(photographs).has("trust"));
    CHECK(attempt(photographs + "optimizer.max_queries = 5", {"--fresh"}).err == contains("nothing to search"));
}

TEST_CASE_FIXTURE(Greys, "gradability gives its reason as the check and as the model") {
    summary_of(photographs + "quality.type = 'gradability'", {"data.levels=[0, 1]"});
    CHECK(column("trust") == "ungradable,ungradable,");
    CHECK(column("reason") == "no eye,no eye,");
    const std::string config = photographs + "data.type = 'greys'\nmodel.type = 'gradability'";
    REQUIRE(harness::run_config(scratch, config, {"data.levels=[0]", "--fresh"}).status == 0);
    CHECK(column("predicted") == "ungradable,");
    CHECK(column("reason") == "no eye,");
}
