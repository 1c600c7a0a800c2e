// What every optimizer promises.
#include "searches.hpp"

#include <algorithm>
#include <array>
#include <set>

using namespace searches;

namespace {

constexpr std::array optimizers{R"(type = "auto")",
                                R"(type = "direct")",
                                R"(type = "direct-lsr")",
                                R"(type = "direct-linf")",
                                R"(type = "simple-direct")",
                                R"(type = "random")",
                                R"(type = "random", sequence = "sobol")"};

bool all_differ(const History& history) {
    return std::set(history.points.begin(), history.points.end()).size() == history.points.size();
}

} // namespace

// The SDK refuses a point outside the cube, so every run below tests that too.
TEST_CASE("a search spends its budget, and asks for no point twice") {
    for (const std::string keys : optimizers)
        for (const std::size_t dimensions : {1, 2, 5, 9, 30}) {
            CAPTURE(keys);
            CAPTURE(dimensions);
            const History history = run(keys + ", max_queries = 250", dimensions, waves(dimensions, 1, dimensions));
            CHECK(history.points.size() == 250);
            CHECK(all_differ(history));
        }
}

TEST_CASE("a function that is the same everywhere does not stall a search") {
    for (const std::string keys : optimizers) {
        CAPTURE(keys);
        const History history = run(keys + ", max_queries = 200", 2, [](const Point&) { return 1.0; });
        CHECK(history.points.size() == 200);
        CHECK(all_differ(history));
    }
}

TEST_CASE("a search repeats itself") {
    for (const std::string keys : optimizers) {
        CAPTURE(keys);
        const auto points = [&] { return run(keys + ", max_queries = 100", 3, waves(3, 1, 7)).points; };
        CHECK(points() == points());
    }
}

TEST_CASE("a budget too small to trust gives no bound") {
    for (const std::string keys : optimizers) {
        CAPTURE(keys);
        const auto far_from_zero = [](const Point& x) { return 100 + x[0]; };
        CHECK(std::isnan(run(keys + ", max_queries = 12", 5, far_from_zero, 0).bound));
    }
}

TEST_CASE("a depth beyond what a double can resolve repeats no point") {
    for (const std::string type : {"auto", "direct", "direct-lsr", "direct-linf", "simple-direct"}) {
        CAPTURE(type);
        const auto kink = [](const Point& x) { return std::abs(x[0] - 0.5); };
        CHECK(all_differ(run("type = \"" + type + "\", max_depth = 2000000000, max_queries = 1500", 1, kink)));
    }
}
