// Multi-label and ordinal outputs. The expected values are worked out by hand.
#include "tasks/pipeline/decision.hpp"
#include "tests/harness/harness.hpp"

#include <cmath>
#include <numbers>

using namespace fovea;
using doctest::Approx, harness::contains, pipeline::Decision;
using Outputs = std::vector<float>;

namespace {

const std::string diseases = R"(outputs = 3, problem = "multi-label", classes = ["amd", "dr", "glaucoma"])";
const std::string grades = R"(problem = "ordinal", classes = ["0", "1", "2", "3"])";
const std::string probabilities = R"(, output = "probabilities")";

Decision decide(const std::string& model, const std::string& options = "") {
    return {detail::params_of<pipeline::DecisionOptions>().read(harness::toml('{' + options + '}')),
            harness::toml('{' + model + '}').as<ModelInfo>()};
}

double margin(const Decision& decision, const Outputs& outputs, const std::string& label) {
    return decision.judge(outputs, decision.answer_for(label).value()).margin;
}

std::string answer(const Decision& decision, const Outputs& outputs) {
    return decision.answers()[decision.answer(outputs)];
}

void check_close(const std::vector<double>& values, const std::vector<double>& expected) {
    REQUIRE(values.size() == expected.size());
    for (std::size_t i = 0; i < values.size(); ++i) CHECK(values[i] == Approx(expected[i]));
}

} // namespace

TEST_CASE("each sigmoid is its class's probability, and the largest is the answer") {
    const Decision decision = decide(diseases + probabilities);
    const Outputs outputs{0.5, 0.8, 0.2};
    check_close(decision.answer_probabilities(outputs), {0.5, 0.8, 0.2});
    CHECK(answer(decision, outputs) == "dr");
    CHECK(margin(decision, outputs, "dr") == Approx(std::log(4)));
    check_close(decide(diseases).class_probabilities(Outputs{0, std::log(4.0F), -std::log(4.0F)}), {0.5, 0.8, 0.2});
}

TEST_CASE("a multi-label model answers none until a sigmoid reaches 0.5") {
    const Decision decision = decide(diseases, R"(healthy = ["none"])");
    CHECK(answer(decision, {-1, -0.5, -3}) == "none");
    CHECK(margin(decision, {-1, -0.5, -3}, "none") == 0.5);
    CHECK(answer(decision, {-1, -0.5, 2}) == "glaucoma");
    CHECK(margin(decision, {-1, -0.5, 2}, "glaucoma") == 2);
    CHECK(decision.disease_score(Outputs{-1, -0.5, -3}) == -0.5);
    CHECK(decision.class_probabilities(Outputs{-9, std::log(4.0F), -9}).back() == Approx(0.2));
    CHECK(harness::refusal([] { decide(diseases, R"(healthy = ["normal"])"); }) == contains(R"(write "none")"));
}

TEST_CASE("a threshold on a group of sigmoids applies to the largest") {
    const std::string groups = R"(groups = {refer = ["amd", "dr", "glaucoma"], clear = ["none"]})";
    const Decision decision = decide(diseases + probabilities, groups + R"(, healthy = ["none"], threshold = 0.3)");
    CHECK(answer(decision, {0.25, 0.25, 0.25}) == "clear");
    CHECK(answer(decision, {0.1, 0.4, 0.1}) == "refer");
    CHECK(margin(decision, {0.1, 0.4, 0.1}, "dr") == Approx(std::log(0.4 / 0.6 * 0.7 / 0.3)));
}

TEST_CASE("an ordinal grade is the number of outputs above 0.5, in whatever order") {
    const Decision decision = decide("outputs = 3, " + grades + probabilities);
    CHECK(decision.ordered());
    CHECK(answer(decision, {0.4, 0.3, 0.1}) == "0");
    CHECK(answer(decision, {0.9, 0.5, 0.1}) == "1");
    CHECK(answer(decision, {0.9, 0.4, 0.6}) == "2");
    check_close(decision.class_probabilities(Outputs{0.9, 0.6, 0.2}), {0.1, 0.3, 0.4, 0.2});
    CHECK(std::isfinite(margin(decision, {1, 1, 0}, "0")));
}

TEST_CASE("with an output for the lowest grade too, the grade is one less, and never below it") {
    const Decision decision = decide("outputs = 4, " + grades);
    CHECK(answer(decision, {-1, -2, -3, -4}) == "0");
    CHECK(answer(decision, {5, -2, -3, -4}) == "0");
    CHECK(answer(decision, {5, 4, 3, -4}) == "2");
    CHECK(answer(decision, {5, 4, 3, 1}) == "3");
}

TEST_CASE("an ordinal margin is the distance of the nearest logit that would change the answer") {
    const Decision decision = decide("outputs = 3, " + grades);
    CHECK(margin(decision, {4, 1.5, -2}, "2") == 1.5);
    CHECK(margin(decision, {4, 1.5, -2}, "0") == -4);
    const std::string referable = R"(groups = {clear = ["0", "1"], refer = ["2", "3"]}, healthy = ["0"])";
    CHECK(margin(decide("outputs = 3, " + grades, referable), {4, 3, 0.5}, "2") == 3);
    CHECK(decide("outputs = 3, " + grades, referable).disease_score(Outputs{90, 60, -2}) == Approx(60));
    CHECK(margin(decide("outputs = 3, " + grades, referable + ", threshold = 0.8"), {4, 1, -2}, "2") ==
          Approx(1 - std::log(4)));
}

TEST_CASE("log odds still differ where probabilities have rounded to 1") {
    const Decision decision = decide("outputs = 3");
    CHECK(decision.answer_probabilities(Outputs{50, 0, 0})[0] == decision.answer_probabilities(Outputs{60, 0, 0})[0]);
    check_close(decision.answer_log_odds(Outputs{50, 0, 0}), {50 - std::numbers::ln2, -50, -50});
    check_close(decision.answer_log_odds(Outputs{0, std::numbers::ln2_v<float>, 0}), {-std::log(3), 0, -std::log(3)});
}

TEST_CASE("a class is explained by the outputs that stand for it") {
    CHECK(decide("outputs = 3, " + grades).output_weights(3, 3) == Outputs{0, 0, 1});
    CHECK(decide("outputs = 3, " + grades).output_weights(0, 3) == Outputs{-1, 0, 0});
    CHECK(decide("outputs = 4, " + grades).output_weights(0, 4) == Outputs{0, -1, 0, 0});
    CHECK(decide(diseases, R"(healthy = ["none"])").output_weights(3, 3) == Outputs{-1, -1, -1});
}

TEST_CASE("outputs that are not one softmax are refused with the key that reads them") {
    const auto fault = [](const std::string& model, const std::string& options = "") {
        return harness::refusal([&] { decide(model, options).answer(Outputs{0.9, 0.8, 0.1}); });
    };
    CHECK(fault("outputs = 3" + probabilities) == contains(R"(model.problem = "multi-label")"));
    CHECK(fault(R"(outputs = 3, classes = ["a", "b", "c", "d"])") == contains(R"(model.problem = "ordinal")"));
    CHECK(fault(R"(outputs = 3, problem = "ordinal")") == contains("has 4 grades, or 3"));
    CHECK(fault("outputs = 3, " + grades, R"(select = "2")") == contains("this one is ordinal"));
    CHECK(fault(diseases + R"(, output = "score")") == contains("leave it out"));
}
