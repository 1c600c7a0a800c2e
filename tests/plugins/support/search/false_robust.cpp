// Each threshold is put just above the least margin on a dense grid, so a break is known and `robust` is false.
#include "tests/harness/program.hpp"

#include <fovea/dataset.hpp>
#include <fovea/model.hpp>
#include <fovea/perturbation.hpp>

#include <fmt/format.h>

using namespace harness;

namespace {

constexpr const char* one_eye = R"({ type = "phantom", count = 1, size = 24, diseased = 1 })";
constexpr int networks = 8;

struct Landscape {
    const char* perturbation;
    std::vector<int> steps; ///< of the grid, along each axis
};

const std::vector<Landscape>& landscapes() {
    static const std::vector<Landscape> all{
        {R"({ type = "glare" })", {1, 2, 90}},
        {R"({ type = "glare", direction = [-170, 170] })", {1, 2, 90}},
        {R"({ type = "lamp" })", {1, 2, 90}},
        {R"({ type = "motion-blur", strength = 7 })", {45, 4}},
        {R"({ type = "chain", steps = [{ type = "lift", strength = 0.01 }, { type = "lamp" }] })", {1, 1, 90, 1}},
        {R"({ type = "illumination" })", {8, 8}}};
    return all;
}

struct Logits {
    double least = fovea::undefined;
    double greatest = fovea::undefined;
};

Logits search_densely(const Landscape& landscape, int network) {
    const fovea::Picture eye = fovea::Dataset(host(), toml(one_eye)).image(0);
    const fovea::Model model(host(), toml(fmt::format("{{ type = 'spots', seed = {} }}", network)));
    const fovea::Perturbation perturbation(host(), toml(landscape.perturbation));
    int points = 1;
    for (const int steps : landscape.steps) points *= steps + 1;
    Logits logits;
    fovea::Picture changed(eye.extent());
    for (int number = 0; number < points; ++number) {
        std::vector<double> point;
        point.reserve(landscape.steps.size());
        for (int rest = number; const int steps : landscape.steps) {
            point.push_back(static_cast<double>(rest % (steps + 1)) / steps);
            rest /= steps + 1;
        }
        perturbation.apply(eye, theta_at(perturbation.box(), point), 0, changed);
        float logit = 0;
        model.forward({changed.view().data, 1, eye.extent().height, eye.extent().width}, {&logit, 1});
        logits = {std::fmin(logits.least, logit), std::fmax(logits.greatest, logit)};
    }
    return logits;
}

/// A row for each optimizer that gives a bound, `auto` first.
Csv verdicts(const std::string& perturbation, int network, double bias, const std::vector<std::string>& keys = {}) {
    const Scratch scratch;
    const Result result = run_config(scratch,
                                     fmt::format(R"(
        task = {{ type = "robustness", pictures = 0 }}
        data = {}
        model = {{ type = "spots", seed = {}, bias = {} }}
        perturbation = {}
        optimizer = [{{ type = "auto" }}, {{ type = "direct-lsr" }}, {{ type = "direct-linf" }}, {{ type = "simple-direct" }}])",
                                                 one_eye, network, bias, perturbation),
                                     keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_csv(scratch / "out/images.csv");
}

} // namespace

TEST_CASE(
    "no break that is only just there is called robust, in whatever direction it lies, and though estimates err") {
    for (const Landscape& landscape : landscapes()) {
        const std::string perturbation = landscape.perturbation;
        CAPTURE(perturbation);
        int undecided = 0;
        int undecided_by_estimates = 0;
        for (int network = 0; network < networks; ++network) {
            CAPTURE(network);
            const auto [least, greatest] = search_densely(landscape, network);
            const double range = greatest - least;
            const auto is_undecided = [&, bias = -least - 0.02 * range](const std::vector<std::string>& keys) {
                INFO((keys.empty() ? std::string("in float32") : keys.back()));
                const Csv csv = verdicts(perturbation, network, bias, keys);
                for (const auto& row : csv.rows) CHECK_MESSAGE(row.at("verdict") != "robust", row.at("optimizer"));
                return csv.rows.at(0).at("verdict") == "undecided" ? 1 : 0;
            };
            undecided += is_undecided({});
            // Every second model's estimates also flatter it.
            undecided_by_estimates += is_undecided({"optimizer=[{ type = 'auto' }]",
                                                    fmt::format("model.drift={}", 0.05 * range * (network % 2)),
                                                    fmt::format("model.noise={}", 0.03 * range)});
        }
        CHECK(undecided <= 1);
        CHECK(undecided_by_estimates <= 1);
    }
}

TEST_CASE("estimates leave no search undecided that float32 decides") {
    for (const Landscape& landscape : landscapes()) {
        const std::string perturbation = landscape.perturbation;
        CAPTURE(perturbation);
        for (int network = 0; network < networks / 2; ++network) {
            CAPTURE(network);
            const auto [least, greatest] = search_densely(landscape, network);
            const double range = greatest - least;
            const auto verdict = [&](const char* arithmetic) {
                return verdicts(
                           perturbation, network, -least + 0.1 * (network + 1) * range,
                           {"optimizer=[{ type = 'auto' }]", fmt::format("model.noise={}", 0.03 * range), arithmetic})
                    .rows.at(0)
                    .at("verdict");
            };
            if (verdict("model.arithmetic=float32") == "robust") CHECK(verdict("model.arithmetic=auto") == "robust");
        }
    }
}

TEST_CASE("an eye that is far from a break is robust, for a dozen more queries where there is a direction") {
    // auto's first bound comes after 25 queries with three parameters, and after 20 with two.
    const auto queries = [](const std::string& perturbation) {
        const auto row = verdicts(perturbation, 0, 1000).rows.at(0);
        CHECK(row.at("verdict") == "robust");
        return std::stoi(row.at("queries"));
    };
    CHECK(queries(R"({ type = "illumination" })") == 20);
    CHECK(queries(R"({ type = "uneven-light" })") == 25);
    CHECK(queries(R"({ type = "glare" })") > 25);
    CHECK(queries(R"({ type = "glare" })") <= 25 + 13);
}

TEST_CASE("a budget that ends before the directions have been scanned gives no bound") {
    const auto row = verdicts(R"({ type = "glare" })", 0, 1000, {"optimizer.0.max_queries=30"}).rows.at(0);
    CHECK(row.at("queries") == "30");
    CHECK(row.at("verdict") == "undecided");
}

TEST_CASE("a search that spends its budget scans the directions within it") {
    const Csv csv = verdicts(R"({ type = "glare" })", 0, 1000,
                             {"optimizer=[{ type = 'auto', max_queries = 60 }]", "task.stop=budget"});
    CHECK(csv.rows.at(0).at("queries") == "60");
    CHECK(csv.rows.at(0).at("verdict") == "robust");
}
