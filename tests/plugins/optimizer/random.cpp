#include "searches.hpp"

#include <set>

using namespace searches;

namespace {

std::vector<Point> samples(const std::string& sequence, int count, std::uint64_t seed) {
    const std::string keys = R"(type = "random", sequence = ")" + sequence + "\", max_queries = ";
    return run(keys + std::to_string(count), 2, [](const Point&) { return 1.0; }, fovea::undefined, seed).points;
}

} // namespace

TEST_CASE("64 Sobol points put one in each square of a chessboard") {
    std::set<std::pair<int, int>> squares;
    for (const Point& x : samples("sobol", 64, 3)) squares.emplace(x[0] * 8, x[1] * 8);
    CHECK(squares.size() == 64);
}

TEST_CASE("uniform samples fall in a quarter circle as often as its area says") {
    double inside = 0;
    for (const Point& x : samples("uniform", 4000, 3)) inside += std::hypot(x[0], x[1]) < 1 ? 1 : 0;
    CHECK(std::abs(inside / 4000 - 0.785398) < 0.02); // three standard errors
}

TEST_CASE("the seed changes the samples") {
    for (const std::string sequence : {"uniform", "sobol"}) CHECK(samples(sequence, 5, 1) != samples(sequence, 5, 2));
}
