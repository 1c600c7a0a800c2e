#include "release.hpp"

using doctest::Approx;
using harness::contains;

TEST_CASE_FIXTURE(Release, "an equal model passes with enough patients, and with too few is told how many") {
    add_many(40, {-80, -80});
    add_many(50, {20, 20});
    summary("evaluate", "v1");
    summary("evaluate", "v2", {cut_at(45)});
    CHECK(gate(0)["no_worse"] == 1);
    CHECK(harness::read_csv(folder() / "gate/regressions.csv").rows.empty());

    const Value strict = gate(3, 0.02);
    CHECK(strict["no_worse"] == 0);
    CHECK(strict["non_inferiority"].at(0)["verdict"] == "not shown");
    CHECK(report("gate") == contains("too few diseased patients: 40, where about 189 are needed"));

    CHECK(gather("compare", "x", {"task.runs=[v1,v2]", "task.tolerance=0.1"}).err == contains("needs a baseline"));
    CHECK(gather("compare", "x", {"task.runs=[v1,v2]", "require={figure='accuracy', model='v2', max=0.5}"}).err ==
          contains("accuracy of v2 on"));
}

TEST_CASE_FIXTURE(Release, "a worse model fails, and its regressions are listed apart from its fixes, with pictures") {
    add_many(20, {-55, -55});
    add_many(20, {-80, -80});
    add({55, 20});
    add_many(49, {20, 20});
    summary("evaluate", "v1");
    summary("evaluate", "v2", {cut_at(60)});
    const Value figures = gate(3);
    CHECK(figures["non_inferiority"].at(0)["verdict"] == "worse");
    CHECK(figures["non_inferiority"].at(0)["difference"].number() == Approx(-0.5));
    CHECK(figures["non_inferiority"].at(1)["verdict"] == "no worse");
    CHECK(figures["tests"].at(1)["p"].number() / (2.0 / (1U << 20U)) == Approx(1));
    CHECK(figures["auc_tests"].at(0)["p"] == 1);

    const harness::Csv regressions = harness::read_csv(folder() / "gate/regressions.csv");
    CHECK(regressions.rows.size() == 40);
    CHECK(regressions.rows.at(0).at("image") == "10_left0.pgm");
    const harness::Csv fixes = harness::read_csv(folder() / "gate/fixes.csv");
    REQUIRE(fixes.rows.size() == 1);
    CHECK(fixes.rows[0].at("image") == "41_left0.pgm");
    CHECK(report("gate") == contains("data:image/jpeg"));

    std::filesystem::remove_all(folder() / "photos");
    CHECK(gate(3)["regressions"] == 40);
    CHECK(report("gate") == contains("data has moved"));
}

TEST_CASE_FIXTURE(Release, "a model that is equal as taken fails if it is worse under attack, or was not attacked") {
    add_many(40, {-65, -65});
    add_many(40, {20, 20});
    summary("robustness", "v1");
    summary("robustness", "v2", {cut_at(60)});
    const Value checks = gate(3)["non_inferiority"];
    for (const Value& check : checks.items())
        CHECK(check["verdict"] ==
              (check.has("perturbation") && check["figure"] == "sensitivity" ? "worse" : "no worse"));
    CHECK(checks.size() == 8);

    summary("robustness", "v2", {"--fresh", "perturbation.strength=0.01"});
    CHECK(gate(3)["no_worse"] == 0);
}

TEST_CASE_FIXTURE(Release, "the same photographs found fail if they are of fewer patients") {
    add_many(100, {-55, 20}, "f,40");
    add_many(100, {-90, -40}, "f,40");
    add_many(100, {20, 20});
    summary("evaluate", "v1");
    // It finds the greys of 40 in place of those of 55.
    summary("evaluate", "v2", {"model.notch=[0.35,0.6]"});
    const Value checks = gate(3)["non_inferiority"];
    CHECK(checks.at(0)["difference"] == 0);
    CHECK(checks.at(2)["by"] == "patient");
    CHECK(checks.at(2)["verdict"] == "worse");
}
