#include "tests/harness/program.hpp"

#include <fmt/ranges.h>

using namespace harness;
using doctest::Approx;

namespace {

using Names = std::vector<std::string>;

/// Three grades, whose outputs stand in the order middle, lowest, highest. Of six eyes, two of each grade, one of the
/// lowest is called the middle one, and one of the middle the highest.
struct Grades : Scratch {
    Result run(const Names& grades, const Names& more = {}) const {
        const std::string config = fmt::format(R"(
task.type = "evaluate"
data = {{ type = "greys", levels = [0.1, 0.5, 0.5, 0.9, 0.9, 0.9], labels = [{0:?}, {0:?}, {1:?}, {1:?}, {2:?}, {2:?}] }}
model = {{ type = "linear", slopes = [0, -10, 10], biases = [0, 3, -7], classes = [{1:?}, {0:?}, {2:?}] }}
)",
                                               grades[0], grades[1], grades[2]);
        std::filesystem::remove_all(folder() / "out");
        return run_config(*this, config, more);
    }

    bool warned() const { return read(folder() / "out/summary.json").find("task.grades") != std::string::npos; }

    fovea::Value kappa(const Names& grades, const Names& more = {}) const {
        const Result result = run(grades, more);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return read_json(folder() / "out/summary.json")["kappa_quadratic"];
    }
};

/// The squared distances add up to 2. By chance they would to 10 + 14 - 2 * 6 * 8 / 6 = 8.
constexpr double right = 1 - 2.0 / 8;

} // namespace

TEST_CASE_FIXTURE(Grades, "classes in alphabetical order have no kappa until their grades are stated") {
    const Names words{"none", "mild", "severe"};
    CHECK(kappa(words).is_null());
    CHECK(warned());
    CHECK(kappa(words, {"task.grades=[None,mild,severe]"}).number() == Approx(right));
    CHECK(run(words, {"task.grades=[none,mild]"}).err == contains("must name each of the model's answers once"));

    CHECK(kappa({"glaucoma", "amd", "normal"}).is_null());
    CHECK_FALSE(warned());
}

TEST_CASE_FIXTURE(Grades, "numbered classes and groups are grades in the order of their numbers") {
    CHECK(kappa({"2", "10", "30"}).number() == Approx(right));
    CHECK(kappa({"R9", "R10", "R91"}).number() == Approx(right));
    CHECK(kappa({"none", "mild", "severe"}, {"decision.groups={g0=['none'],g1=['mild'],g2=['severe']}"}).number() ==
          Approx(right));
    CHECK(kappa({"2", "10", "30"}, {"decision.groups={low=['2'],middle=['10'],high=['30']}"}).number() ==
          Approx(right));
}

TEST_CASE("over ten numbered labels are refused, unless the model names its outputs") {
    const Scratch scratch;
    const std::string config = R"(
task.type = "evaluate"
data = { type = "greys", levels = [0.1, 0.9], labels = ["2", "10"] }
model = { type = "linear", slopes = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2], biases = [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0] }
)";
    CHECK(run_config(scratch, config).err == contains("sort such labels as text: 0, 1, 10, 2, 3"));
    const Result named = run_config(scratch, config, {"--fresh", "model.classes=[0,1,2,3,4,5,6,7,8,9,10]"});
    CHECK(named.status == 0);
    CHECK_FALSE(named.err == contains("as text"));
}
