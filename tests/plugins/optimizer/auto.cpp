#include "plugins/task/minimize/functions.hpp"
#include "searches.hpp"

#include <algorithm>
#include <numeric>

using namespace searches;

namespace {

constexpr const char* defaults = R"(type = "auto")";

/// The least value on a regular grid over the square.
double grid_minimum(const Formula& formula) {
    constexpr int steps = 60;
    double least = fovea::undefined;
    for (int i = 0; i <= steps; ++i)
        for (int j = 0; j <= steps; ++j) least = std::fmin(least, formula({1.0 * i / steps, 1.0 * j / steps}));
    return least;
}

/// A sum of one wave an axis, so that its minimum is known: 0, at a point that the seed fixes.
Formula egg_box(std::size_t dimensions, std::uint64_t seed) {
    const Formula phase = waves(1, 0.01, seed);
    Point lowest(dimensions);
    for (std::size_t axis = 0; axis < dimensions; ++axis) lowest[axis] = std::fmod(std::abs(phase({1.0 * axis})), 1);
    return [lowest](const Point& x) {
        double sum = 0;
        for (std::size_t axis = 0; axis < x.size(); ++axis)
            sum += (1 - std::cos(6 * (x[axis] - lowest[axis]))) / static_cast<double>(axis + 1);
        return sum;
    };
}

} // namespace

TEST_CASE("auto is the default optimizer") {
    CHECK(fovea::Optimizer(harness::host(), fovea::Value::table()).type() == "auto");
}

TEST_CASE("auto finds a break that is only just there") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        const Formula formula = waves(2, seed % 2 == 0 ? 1.5 : 0.5, seed);
        const double target = grid_minimum(formula) + 0.03;
        CHECK(run(defaults, 2, formula, target, seed).best <= target);
    }
    for (const std::size_t dimensions : {1, 3, 5, 9})
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            CAPTURE(dimensions);
            const History history = run(defaults, dimensions, egg_box(dimensions, seed), 0.1, seed);
            CAPTURE(history.points.size());
            CAPTURE(history.bound);
            CHECK(history.best <= 0.1);
        }
}

TEST_CASE("auto rules out a target below the minimum, with a bound between the two") {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        const Formula formula = waves(2, seed % 2 == 0 ? 1.5 : 0.5, seed);
        const double minimum = grid_minimum(formula);
        const double bound = run(defaults, 2, formula, minimum - 0.5, seed).bound;
        CHECK(bound > minimum - 0.5);
        CHECK(bound <= minimum);
    }
}

TEST_CASE("auto spends more on a rougher function, a closer target and greater caution") {
    const auto queries = [](const std::string& keys, double wavelength, double gap) {
        const Formula formula = waves(2, wavelength, 3);
        return run(keys, 2, formula, grid_minimum(formula) - gap).points.size();
    };
    const std::size_t usual = queries(defaults, 1, 1);
    CHECK(queries(defaults, 0.3, 1) > usual);
    CHECK(queries(defaults, 1, 0.05) > usual);
    CHECK(queries(R"(type = "auto", caution = 3)", 1, 1) > usual);
}

TEST_CASE("auto gives an easy verdict at the floor, which grows with the dimension") {
    const auto far_from_zero = [](const Point& x) { return 100 + x[0]; };
    CHECK(run(defaults, 2, far_from_zero, 0).points.size() == 20);
    CHECK(run(defaults, 5, far_from_zero, 0).points.size() == 41);
    CHECK(run(R"(type = "auto", min_queries = 32)", 2, far_from_zero, 0).points.size() == 32);
}

TEST_CASE("auto gives up a search that reaches neither verdict, later with a greater budget or patience") {
    const Formula formula = waves(2, 0.05, 3);
    const auto queries = [&](const std::string& keys) {
        const std::size_t asked = run(R"(type = "auto", caution = 100)" + keys, 2, formula, -5).points.size();
        return asked / 4 * 4; // the last round of four is finished
    };
    CHECK(queries("") == 200);
    CHECK(queries(", max_queries = 250") == 200);
    CHECK(queries(", max_queries = 6000") == 400);
    CHECK(queries(", patience = 60") == 60);

    const auto near_miss = [](const Point& x) { return 1e-4 + x[0]; };
    CHECK(run(R"(type = "auto", caution = 100, patience = 60)", 2, near_miss, 0).points.size() / 4 * 4 == 120);
}

TEST_CASE("auto's cells stay few when its samples crowd one corner of many dimensions") {
    constexpr std::size_t dimensions = 150;
    const fovea::Optimizer optimizer(harness::host(), harness::toml(R"({type = "auto", max_queries = 800})"));
    fovea::Search search = optimizer.begin(dimensions, 1, -1);
    for (auto round = search.ask(); !round.empty(); round = search.ask()) {
        std::vector<double> values(round.size());
        std::ranges::transform(round, values.begin(), [](const Point& x) { return x[0] + x[1]; });
        search.tell(values);
    }
    CHECK(search.cells().size() < 20);
}

TEST_CASE("auto goes for the corner that a plane points to, however many corners there are") {
    const auto plane = [](const Point& x) { return std::accumulate(x.begin(), x.end(), -0.01); };
    CHECK(run(defaults, 2, plane, 0).points.size() <= 4);
    CHECK(run(defaults, 12, plane, 0).points.size() < 100); // of 4096
}

TEST_CASE("the unit of the values does not change auto's search") {
    const Formula formula = waves(3, 1, 4);
    const History plain = run(R"(type = "auto", max_queries = 120)", 3, formula, -4);
    for (const double unit : {0x1p-200, 0x1p200}) {
        const auto scaled = [&](const Point& x) { return unit * formula(x); };
        const History history = run(R"(type = "auto", max_queries = 120)", 3, scaled, -4 * unit);
        CHECK(history.points == plain.points);
        CHECK(history.bound == plain.bound * unit);
    }
}

TEST_CASE("auto stops without a verdict when a coarse lattice is used up") {
    const auto dip_between_points = [](const Point& x) {
        return std::abs(std::sin(6 * std::numbers::pi * x[0] + 1.5));
    };
    const History history = run(R"(type = "auto", max_depth = 1)", 1, dip_between_points, 0.5);
    CHECK(history.points.size() == 7);
    CHECK(std::isnan(history.bound));
}

TEST_CASE("without a target, auto finds the published minima") {
    for (const char* name : {"sine-product", "branin", "six-hump-camel", "hartmann3"}) {
        const fovea::minimize::Function function = fovea::minimize::function_named(name);
        CAPTURE(function.name);
        const History history = run(R"(type = "auto", max_queries = 300)", function.box.size(), function);
        CHECK(function.solved_by(history.best));
        CHECK(history.bound <= function.minimum + 1e-7);
    }
}
