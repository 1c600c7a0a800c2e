#include "numerics/partition/corners.hpp"
#include "numerics/partition/direct.hpp"

#include <fovea/random.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

using namespace fovea::partition;
using doctest::Approx;
using Numbers = std::vector<double>;

namespace {

template <class Formula> Numbers values_at(const Numbers& points, std::size_t dimensions, const Formula& formula) {
    Numbers values;
    for (std::size_t at = 0; at < points.size(); at += dimensions) values.push_back(formula(&points[at]));
    return values;
}

double plane(const double* x) {
    return 3 * x[0] + 4 * x[1];
}

double volume(const fovea::Region& cell) {
    return std::transform_reduce(cell.high.begin(), cell.high.end(), cell.low.begin(), 1.0, std::multiplies(),
                                 std::minus());
}

bool holds(const fovea::Region& cell, const Numbers& point) {
    for (std::size_t axis = 0; axis < point.size(); ++axis)
        if (point[axis] < cell.low[axis] || point[axis] >= cell.high[axis]) return false;
    return true;
}

/// The bound on `plane` after the first split, which cuts y and then x.
double first_bound(Bound bound) {
    Direct search(2, {Selection::diagonal_hull, bound}, {6, 1});
    search.tell(values_at(search.ask(), 2, plane));
    return search.bound();
}

} // namespace

TEST_CASE("a split gives the lowest sample the largest cell, and the gradient of a plane") {
    Cell cube = Partition::cube(2);
    cube.value = 3.5;
    Numbers samples;
    cube.append_samples(samples);
    Partition partition(cube);
    const Numbers gradient = partition.split(0, values_at(samples, 2, plane));

    CHECK(gradient[0] == Approx(3));
    CHECK(gradient[1] == Approx(4));
    CHECK(partition.best().centre[1] == Approx(1.0 / 6));
    CHECK(partition.best().side(0) == 1);
    CHECK(partition.best().side(1) == Approx(1.0 / 3));
    CHECK(partition.cells()[0].depth() == 1);
}

TEST_CASE("each bound follows its formula") {
    const double best = 3 * 0.5 + 4.0 / 6;
    CHECK(first_bound(Bound::all_cells) == Approx(best - 5 * std::hypot(0.5, 1.0 / 6)));
    CHECK(first_bound(Bound::best_cell) == Approx(best - 5 * std::hypot(0.5, 1.0 / 6)));
    CHECK(first_bound(Bound::slope) == Approx(best - 4 * (0.5 + 1.0 / 6)));
    CHECK(std::isnan(first_bound(Bound::none)));
}

TEST_CASE("the bound over all cells sees a large cell that the best cell's bound overlooks") {
    const auto bound = [](Bound kind) {
        Direct search(2, {Selection::diagonal_hull, kind}, {6, 1});
        search.ask();
        // The centre is best, the slope is 9 along x, and the slab at x = 1/6 is only a little higher.
        search.tell(Numbers{0, 7, 1, 5, 5});
        return search.bound();
    };
    CHECK(bound(Bound::best_cell) == Approx(0 - 9 * std::hypot(1.0 / 6, 1.0 / 6)));
    CHECK(bound(Bound::all_cells) == Approx(1 - 9 * std::hypot(1.0 / 6, 0.5)));
}

TEST_CASE("there is no bound before the floor on queries, nor before the corners") {
    const auto queries_to_bound = [](std::optional<std::int64_t> floor) {
        Direct search(2, {Selection::diagonal_hull, Bound::all_cells, true}, {6, floor});
        std::size_t queries = 0;
        while (std::isnan(search.bound())) {
            const Numbers values = values_at(search.ask(), 2, plane);
            queries += values.size();
            search.tell(values);
        }
        return queries;
    };
    CHECK(queries_to_bound({}) >= 80);
    CHECK(queries_to_bound({}) < 120);
    CHECK(queries_to_bound(1) == 5 + 4);
}

TEST_CASE("a search ends when every cell is at the greatest depth") {
    Direct search(2, {}, {2, {}});
    std::size_t queries = 0;
    for (Numbers round = search.ask(); !round.empty(); round = search.ask()) {
        queries += round.size() / 2;
        search.tell(values_at(round, 2, plane));
    }
    CHECK(queries == 9 * 9);
}

TEST_CASE("the cells tile the cube, whatever the values") {
    fovea::Random random(1);
    for (const Selection rule : {Selection::diagonal_hull, Selection::side_hull, Selection::local_slope})
        for (const std::size_t dimensions : {1, 2, 3, 5}) {
            Direct search(dimensions, {rule}, {});
            for (int round = 0; round < 15; ++round)
                search.tell(values_at(search.ask(), dimensions, [&](const double*) { return random.normal(); }));
            const std::vector<fovea::Region> cells = search.cells();
            CHECK(std::transform_reduce(cells.begin(), cells.end(), 0.0, std::plus(), volume) == Approx(1));
            for (int probe = 0; probe < 50; ++probe) {
                Numbers point(dimensions);
                std::ranges::generate(point, [&] { return random.uniform(); });
                CHECK(std::ranges::count_if(cells, [&](const auto& cell) { return holds(cell, point); }) == 1);
            }
        }
}

TEST_CASE("corners come in the order of a plane's height") {
    CHECK(lowest_corners(Numbers{1, -2}, 10) == Numbers{0, 1, 1, 1, 0, 0, 1, 0});

    // With slopes 1, 2, 4, ... the k-th lowest corner spells k in binary.
    Numbers gradient(40);
    for (std::size_t axis = 0; axis < gradient.size(); ++axis) gradient[axis] = std::ldexp(1, static_cast<int>(axis));
    const Numbers heights = values_at(lowest_corners(gradient, 6), gradient.size(), [&](const double* corner) {
        return std::inner_product(gradient.begin(), gradient.end(), corner, 0.0);
    });
    CHECK(heights == Numbers{0, 1, 2, 3, 4, 5});
}
