#include "plugins/task/minimize/functions.hpp"
#include "searches.hpp"

#include <nlopt.h>

#include <algorithm>
#include <array>

using namespace searches;
using fovea::minimize::Function;
using fovea::minimize::function_named;

namespace {

struct Published {
    const char* function;
    double minimum;
    int direct;   ///< evaluations to come within 0.01%: Jones, Perttunen and Stuckman (1993)
    int direct_l; ///< Gablonsky and Kelley (2001)
};

constexpr std::array<Published, 9> published{{{"shekel5", -10.1532, 155, 147},
                                              {"shekel7", -10.4029, 145, 141},
                                              {"shekel10", -10.5364, 145, 139},
                                              {"hartmann3", -3.86278, 199, 111},
                                              {"hartmann6", -3.32237, 571, 295},
                                              {"branin", 0.397887, 195, 159},
                                              {"goldstein-price", 3, 191, 115},
                                              {"six-hump-camel", -1.03163, 285, 191},
                                              {"shubert", -186.731, 2967, 2043}}};
constexpr int budget = 4000;

double queries_to_solve(const Function& function, const std::vector<double>& values) {
    const auto solved = std::ranges::find_if(values, [&](double value) { return function.solved_by(value); });
    REQUIRE(solved != values.end());
    return static_cast<double>(solved - values.begin() + 1);
}

History ours(const std::string& type, const Function& function) {
    const std::string keys = "type = \"" + type + "\", max_depth = 1000, max_queries = " + std::to_string(budget);
    return run(keys, function.box.size(), function);
}

std::vector<double> nlopt_values(nlopt_algorithm algorithm, const Function& function) {
    struct Log {
        const Function* function;
        std::vector<double> values;
    } log{&function, {}};
    const auto objective = [](unsigned dimensions, const double* x, double* /*gradient*/, void* data) {
        auto& [formula, values] = *static_cast<Log*>(data);
        return values.emplace_back((*formula)({x, dimensions}));
    };
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> search(nlopt_create(algorithm, function.box.size()),
                                                                   nlopt_destroy);
    nlopt_set_lower_bounds1(search.get(), 0);
    nlopt_set_upper_bounds1(search.get(), 1);
    nlopt_set_min_objective(search.get(), objective, &log);
    nlopt_set_param(search.get(), "magic_eps", 1e-4);
    nlopt_set_maxeval(search.get(), budget);
    Point x(function.box.size(), 0.5);
    double least = 0;
    nlopt_optimize(search.get(), x.data(), &least);
    return log.values;
}

} // namespace

TEST_CASE("direct and direct-linf need about the published evaluations, and about NLopt's") {
    for (const Published& row : published) {
        const Function function = function_named(row.function);
        CAPTURE(function.name);
        const History direct = ours("direct", function);
        CHECK(direct.best == doctest::Approx(row.minimum).epsilon(1e-4));

        const double queries = queries_to_solve(function, direct.values);
        const double oracle = queries_to_solve(function, nlopt_values(NLOPT_GN_ORIG_DIRECT, function));
        CHECK(queries <= 1.25 * row.direct);
        CHECK(queries <= 1.25 * oracle);

        const double queries_l = queries_to_solve(function, ours("direct-linf", function).values);
        const double oracle_l = queries_to_solve(function, nlopt_values(NLOPT_GN_ORIG_DIRECT_L, function));
        CHECK(queries_l <= 1.25 * row.direct_l);
        CHECK(queries_l <= 1.25 * oracle_l);
    }
}

TEST_CASE("without ties, direct evaluates the very points that NLopt does") {
    const Function function = function_named("hartmann3");
    const std::vector<double> values = ours("direct", function).values;
    const std::vector<double> oracle = nlopt_values(NLOPT_GN_ORIG_DIRECT, function);
    // The order within a round differs, so look a round further in NLopt's values.
    const std::span rounds(oracle.data(), 200);
    for (const double value : std::span(values).first(150))
        CHECK(std::ranges::any_of(rounds, [&](double other) { return std::abs(other - value) < 1e-12; }));
}

TEST_CASE("direct-lsr finds the minimum of sine-product, and bounds it from below") {
    const History history = run(R"(type = "direct-lsr", corners = false)", 1, function_named("sine-product"));
    CHECK(history.best - 0.0429263 < 2e-4);
    CHECK(history.bound < 0.0429263);
    // The cells end at 3^-6, and the function's Lipschitz constant is 13.4897.
    CHECK(history.bound == doctest::Approx(history.best - 13.4897 / 729 / 2).epsilon(1e-4));
}

TEST_CASE("simple-direct splits at most three cells a round, and comes within 1% of Branin's minimum") {
    const Function branin = function_named("branin");
    const fovea::Optimizer optimizer(harness::host(), harness::toml(R"({type = "simple-direct", max_queries = 500})"));
    fovea::Search search = optimizer.begin(2, 0);
    double best = fovea::undefined;
    for (auto round = search.ask(); !round.empty(); round = search.ask()) {
        CHECK(round.size() <= 3 * 4);
        std::vector<double> values;
        for (const Point& point : round) best = std::fmin(best, values.emplace_back(branin(point)));
        search.tell(values);
    }
    CHECK(best < 1.01 * 0.397887);
}

TEST_CASE("direct-lsr finds a break that only a corner holds, unless corners are off") {
    const auto steep_at_a_corner = [](const Point& x) { return x[0] + 1 - x[1] + x[2] - 1e-6; };
    CHECK(run(R"(type = "direct-lsr")", 3, steep_at_a_corner, 0).points.size() == 7 + 1);
    CHECK(run(R"(type = "direct-lsr", corners = false)", 3, steep_at_a_corner, 0).best > 0);
}
