#include "tasks/pipeline/decision.hpp"
#include "tests/harness/harness.hpp"

#include <cmath>
#include <numbers>

using namespace fovea;
using doctest::Approx, harness::contains, pipeline::Decision;

namespace {

const std::string four = R"({outputs = 4, classes = ["amd", "dr", "glaucoma", "normal"]})";
const std::string refer = R"(groups = {refer = ["amd", "dr", "glaucoma"], clear = ["normal"]}, healthy = ["normal"])";

Decision decide(const std::string& model, const std::string& options = "") {
    return {detail::params_of<pipeline::DecisionOptions>().read(harness::toml('{' + options + '}')),
            harness::toml(model).as<ModelInfo>()};
}

double margin(const Decision& decision, const std::vector<float>& outputs, const std::string& label) {
    return decision.judge(outputs, decision.answer_for(label).value()).margin;
}

std::string answer(const Decision& decision, const std::vector<float>& outputs) {
    return decision.answers()[decision.answer(outputs)];
}

doctest::String fault(const std::string& model, const std::string& options) {
    return harness::refusal([&] { decide(model, options); });
}

/// Logits whose probabilities are 0.1, 0.2, 0.3 and 0.4.
const std::vector<float> tenths{0, std::numbers::ln2_v<float>, std::log(3.0F), std::log(4.0F)};

} // namespace

TEST_CASE("the margin is the true logit less the greatest other, and a tie counts as changed") {
    const Decision decision = decide(four);
    CHECK(answer(decision, {1, 4, 2.5, -3}) == "dr");
    CHECK(margin(decision, {1, 4, 2.5, -3}, "DR") == 1.5);
    CHECK(margin(decision, {1, 4, 2.5, -3}, "normal") == -7);
    CHECK(decision.judge(std::vector<float>{2, 0, 2, 0}, 0).answer == 2);
    CHECK_FALSE(decision.answer_for("cataract"));
}

TEST_CASE("groups add up probabilities, so the answer can differ from the largest logit's") {
    const Decision decision = decide(four, refer);
    CHECK(answer(decision, tenths) == "refer");
    CHECK(margin(decision, tenths, "amd") == Approx(std::log(0.6 / 0.4)));
    CHECK(margin(decision, tenths, "clear") == Approx(std::log(0.4 / 0.6)));
    CHECK(margin(decision, {2000, 2000, -2000, 0}, "dr") == Approx(2000 + std::log(2)));
    CHECK(decision.healthy(*decision.answer_for("normal")));
}

TEST_CASE("a threshold moves the margin by its log odds, towards the answer that is not healthy") {
    const Decision strict = decide(four, refer + ", threshold = 0.8");
    CHECK(answer(strict, tenths) == "clear");
    CHECK(margin(strict, tenths, "dr") == Approx(std::log(1.5 / 4)));
    CHECK(margin(strict, tenths, "normal") == Approx(std::log(4 / 1.5)));

    const Decision healthy_last =
        decide(R"({outputs = 2, classes = ["dr", "normal"]})", R"(healthy = ["normal"], threshold = 0.2)");
    CHECK(margin(healthy_last, {0, 0}, "dr") == Approx(std::log(4)));
    CHECK(answer(decide(R"({outputs = 1, output = "logits"})", "threshold = 0.5"), {0}) == "1");
}

TEST_CASE("probabilities are taken back to logarithms, and stay finite at 0 and 1") {
    const Decision several = decide(R"({outputs = 3, output = "probabilities"})");
    CHECK(margin(several, {0.6, 0.3, 0.1}, "0") == Approx(std::log(2)));
    CHECK(std::isfinite(margin(several, {1, 0, 0}, "0")));
    CHECK(harness::refusal([&] { margin(several, {0.9, 0.8, 0.1}, "0"); }) == contains("add up to 1.8"));
    const Decision one = decide(R"({outputs = 1, output = "probabilities", classes = ["normal", "dr"]})");
    CHECK(margin(one, {0.8}, "dr") == Approx(std::log(4)));
    CHECK(std::isfinite(margin(one, {1}, "normal")));
}

TEST_CASE("one logit z counts as (0, z)") {
    const Decision decision =
        decide(R"({outputs = 1, output = "logits", classes = ["dr"]})", R"(healthy = ["normal"])");
    CHECK(margin(decision, {1.5}, "dr") == 1.5);
    CHECK(margin(decision, {1.5}, "normal") == -1.5);
    CHECK(answer(decision, {-1}) == "not dr");
    CHECK_FALSE(decide(R"({outputs = 1, output = "logits", classes = ["dr", "normal"]})").knows_health());
}

TEST_CASE("one output that is named as healthy is not taken for the disease") {
    CHECK_FALSE(decide(R"({outputs = 1, output = "logits", classes = ["Normal"]})").knows_health());
    const std::string sorted = R"({outputs = 1, output = "logits", classes = ["dr", "normal"]})";
    CHECK(fault(sorted, "threshold = 0.2") == contains("decision.healthy"));
    CHECK(answer(decide(sorted, R"(threshold = 0.2, healthy = ["normal"])"), {1}) == "dr");
}

TEST_CASE("select takes one output of a multi-label model as a single logit") {
    const Decision decision = decide(four, R"(select = "DR", threshold = 0.2)");
    CHECK(answer(decision, {9, -1, 9, 9}) == "dr");
    CHECK(margin(decision, {9, -1, 9, 9}, "dr") == Approx(-1 + std::log(4)));
    CHECK(margin(decision, {9, -1, 9, 9}, "amd") == Approx(1 - std::log(4)));
    CHECK(decision.answer_for("1") == decision.answer_for("dr"));
    CHECK_FALSE(decision.answer_for("cataract"));
}

TEST_CASE("between cuts, the margin is the signed distance to the true class's nearest cut") {
    const std::string grader = R"({outputs = 1, output = "score"})";
    const std::string cuts = "cuts = [0.5, 1.5, 2.5, 3.5]";
    const Decision decision = decide(grader, cuts);
    CHECK(answer(decision, {1.75}) == "2");
    CHECK(answer(decision, {1.5}) == "2");
    CHECK(margin(decision, {1.75}, "2") == 0.25);
    CHECK(margin(decision, {1.75}, "4") == -1.75);
    CHECK(margin(decision, {-3}, "0") == 3.5);
    CHECK(decision.judge(std::vector<float>{1.75}, 4).answer == 2);
    // A cut within a group changes no answer.
    CHECK(margin(decide(grader, cuts + R"(, groups = {clear = ["0", "1"], refer = ["2", "3", "4"]})"), {3.75}, "2") ==
          2.25);
}

TEST_CASE("with one cut and healthy labels, a detector takes any other label as diseased") {
    const Decision decision = decide(R"({outputs = 1, output = "score"})", R"(cuts = [2], healthy = ["normal"])");
    CHECK(answer(decision, {3}) == "diseased");
    CHECK(margin(decision, {3}, "never seen") == 1);
    CHECK(margin(decision, {3}, "Normal") == -1);
}

TEST_CASE("a decision that does not suit the model is refused with what to do") {
    CHECK(fault("{outputs = 1}", "") == contains("set model.output"));
    CHECK(fault(four, R"(healthy = ["normal"], threshold = 0.2)") == contains("decision.groups"));
    CHECK(fault("{outputs = 2}", "threshold = 0.2") == contains("decision.healthy"));
    CHECK(fault(four, refer + ", threshold = 1") == contains("between 0 and 1"));
    CHECK(fault(four, R"(groups = {a = ["amd"], b = ["dr", "normal"]})") == contains("leaves out \"glaucoma\""));
    CHECK(fault(four, R"(groups = {a = ["amd", "dr"], b = ["dr"]})") == contains("twice"));
    CHECK(fault(four, R"(healthy = ["well"])") == contains("amd, dr, glaucoma, normal"));
    CHECK(fault(four, "cuts = [1]") == contains("divide a score"));
    CHECK(fault(R"({outputs = 1, output = "score"})", "cuts = [2, 1]") == contains("must rise"));
    CHECK(fault(R"({outputs = 3, classes = ["a", "b"]})", "") == contains("2 names"));
}
