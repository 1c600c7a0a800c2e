#include "numerics/metrics/intervals.hpp"

#include "tests/harness/harness.hpp"

#include <cmath>

using doctest::Approx;
using namespace fovea::metrics;

namespace {

std::vector<char> hits_of(std::size_t hits, std::size_t size) {
    std::vector<char> all(size, 0);
    std::fill_n(all.begin(), hits, 1);
    return all;
}

std::vector<int> in_groups_of(int members, int size) {
    std::vector<int> groups(size);
    for (int i = 0; i < size; ++i) groups[i] = 1000 + 7 * (i / members);
    return groups;
}

} // namespace

TEST_CASE("independent images get Wilson's interval") {
    // Newcombe (1998), Statistics in Medicine 17, table II, method 3.
    for (const auto& groups : {std::vector<int>(), in_groups_of(1, 263)}) {
        const auto found = share(hits_of(81, 263), groups, 0);
        CHECK(found.value == 81.0 / 263);
        CHECK(found.low == Approx(0.2553).epsilon(1e-4));
        CHECK(found.high == Approx(0.3662).epsilon(1e-4));
    }
}

TEST_CASE("two eyes that always agree count as one") {
    const auto few = share(hits_of(162, 526), in_groups_of(2, 526), 0);
    CHECK(few.low == Approx(0.2553).epsilon(3e-3));
    CHECK(few.high == Approx(0.3662).epsilon(3e-3));
    const auto many = share(hits_of(600, 2000), in_groups_of(2, 2000), 0);
    CHECK(many.low == Approx(share(hits_of(300, 1000), {}, 0).low));
}

TEST_CASE("none or all still leaves an interval, as wide as the number of patients allows") {
    // 0 of 20 in Newcombe's table.
    const auto none = share(hits_of(0, 40), in_groups_of(2, 40), 0);
    CHECK(none.low == 0);
    CHECK(none.high == Approx(0.1611).epsilon(1e-4));
    const auto all = share(hits_of(40, 40), in_groups_of(2, 40), 0);
    CHECK(all.low == Approx(1 - 0.1611).epsilon(1e-4));
    CHECK(all.high == 1);
}

TEST_CASE("a share of no images is undefined") {
    const auto found = share({}, {}, 0);
    CHECK((std::isnan(found.value) && std::isnan(found.low) && std::isnan(found.high)));
}

TEST_CASE("Clopper and Pearson's limit leaves alpha in the binomial tail") {
    CHECK(clopper_pearson_upper(0, 300, 0.05) == Approx(1 - std::pow(0.05, 1.0 / 300)));
    const double p = clopper_pearson_upper(1, 20, 0.01);
    CHECK(std::pow(1 - p, 20) + 20 * p * std::pow(1 - p, 19) == Approx(0.01));
    CHECK(clopper_pearson_upper(5, 5, 0.05) == 1);
    CHECK(clopper_pearson_upper(0, 0, 0.05) == 1);
}
