#include "tests/harness/harness.hpp"

#include <fovea/record.hpp>

#include <cmath>

using namespace fovea;
using harness::contains, harness::toml;

namespace {

enum class Side { left, right };

constexpr std::array<std::string_view, 2> names_of(Side) {
    return {"left", "right"};
}

struct Visit {
    int year = 2000;

    FOVEA_RECORD(Visit, year)
};

struct Exam {
    Side side = Side::left;
    double pressure = 0;
    int case_number = 7;
    std::optional<std::string> remark = {};
    std::vector<Visit> earlier = {};
    Visit visit = {};

    FOVEA_RECORD(Exam, side, pressure, stored_as("case", case_number), remark, earlier, stored_as("", visit))
};

} // namespace

TEST_CASE("a record's fields are listed once, for writing and for reading") {
    const Value stored = toml("{side = 'right', pressure = 15.5, case = 3, earlier = [{year = 1999}], year = 2024}");
    CHECK(Value(Exam{Side::right, 15.5, 3, {}, {{1999}}, {2024}}) == stored);
    const auto exam = stored.as<Exam>();
    CHECK(exam.side == Side::right);
    CHECK(exam.case_number == 3);
    CHECK(exam.earlier.at(0).year == 1999);
    CHECK(exam.visit.year == 2024);
}

TEST_CASE("a field that an older record lacks keeps its default, and a number is undefined") {
    const auto exam = toml("{later = 1}").as<Exam>();
    CHECK(exam.case_number == 7);
    CHECK(exam.visit.year == 2000);
    CHECK(std::isnan(exam.pressure));
}

TEST_CASE("a field of another type, an unknown name and a newer format are refused") {
    CHECK_THROWS_WITH(toml("{case = 'x'}").as<Exam>(), contains("expected an integer"));
    CHECK_THROWS_WITH(toml("{side = 'up'}").as<Exam>(), "there is no side \"up\"");
    CHECK(harness::refusal([] { refuse_newer_format(toml("{format = 3}"), 2, "a.json"); }) ==
          contains("a.json has format 3, which a newer Fovea wrote"));
    CHECK(harness::refusal([] { refuse_newer_format(toml("{format = 2}"), 2, "a.json"); }) == "");
}
