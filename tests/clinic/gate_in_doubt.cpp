#include "release.hpp"

#include <numbers>

using doctest::Approx;
using harness::contains;

TEST_CASE_FIXTURE(Release, "photographs that only the new model rejects, skips or lacks count against it") {
    add_many(60, {-70});
    add_many(20, {-95});
    add_many(60, {20});
    summary("evaluate", "v1");
    const auto loses_a_quarter = [&] {
        const Value check = gate(3)["non_inferiority"].at(0);
        CHECK(check["in_doubt"] == 20);
        CHECK(check["difference"].number() == Approx(-0.25));
        CHECK(check["verdict"] == "not shown");
    };
    summary("evaluate", "v2", {rejecting_above(90)});
    loses_a_quarter();
    CHECK(report("gate") == contains("That counts 20 answers against it"));

    const std::string all = rows;
    for (int patient = 61; patient <= 80; ++patient) write(fmt::format("photos/{}_left0.pgm", patient), "");
    summary("evaluate", "v2", {"--fresh", "data.on_error=skip"});
    loses_a_quarter();
    CHECK(harness::read_csv(folder() / "v2/answers.csv").rows.size() == 140);
    CHECK(harness::read_csv(folder() / "v2/answers.csv").rows.back().at("status") == "skipped");

    rows = all.substr(0, all.find("61_left0")) + all.substr(all.find("81_left0"));
    summary("evaluate", "v2", {"--fresh"});
    loses_a_quarter();
}

TEST_CASE_FIXTURE(Release, "what the baseline rejects does not excuse the new model, and what both reject is no loss") {
    add_many(60, {-70});
    add_many(20, {-95});
    add_many(60, {20});
    const std::string misses_the_bright = "model.notch=[0.9,1]";
    summary("evaluate", "v1", {rejecting_above(90)});
    summary("evaluate", "v2", {misses_the_bright});
    CHECK(gate(3)["non_inferiority"].at(0)["difference"].number() == Approx(-0.25));

    summary("evaluate", "v2", {"--fresh", misses_the_bright, rejecting_above(90)});
    CHECK(gate(0)["non_inferiority"].at(0)["patients"] == 60);
}

TEST_CASE_FIXTURE(Release,
                  "an undecided search counts against the new model, unless no search of that fault can decide") {
    add_many(40, {-80});
    add_many(40, {20});
    const std::string hasty = "optimizer.max_queries=3";
    summary("robustness", "v1");
    REQUIRE(summary("robustness", "v2", {hasty})["results"].at(0)["undecided"] == 80);
    CHECK(gate(3)["non_inferiority"].at(2)["in_doubt"] == 40);

    const auto search = [&](const std::string& out, const std::string& key) {
        return summary("robustness", out, {"--fresh", "perturbation.smooth=false", "optimizer.max_queries=9", key});
    };
    REQUIRE(search("v1", cut_at(50))["results"].at(0)["undecided"] == 80);
    search("v2", cut_at(45));
    gate(0);
    search("v2", cut_at(75));
    CHECK(gate(3)["non_inferiority"].at(2)["verdict"] == "worse");
    search("v2", hasty);
    gate(3);
}

TEST_CASE_FIXTURE(Release, "a model is better only if it is no worse, and gains more than chance would") {
    add_many(40, {-80});
    add_many(20, {-45});
    add_many(2, {-49});
    add_many(20, {25});
    add_many(40, {10});
    summary("evaluate", "v1");
    const auto better = [&](int cut, int status) {
        summary("evaluate", "v2", {"--fresh", cut_at(cut)});
        return gate(status)["better"];
    };
    CHECK(better(47, 0) == 0);
    CHECK(better(40, 0) == 1);
    CHECK(better(20, 3) == 0);
}

TEST_CASE_FIXTURE(Release, "the Brier score stands in each stratum and in a comparison, and a gate can name it") {
    add_many(10, {-70}, "f,40");
    add_many(10, {40}, "m,40");
    const double diseased = std::pow(1 / (1 + std::exp(2.0)), 2);
    const double healthy = std::pow(1 / (1 + std::numbers::e), 2);
    const Value figures = summary("evaluate", "v1", {"data.strata=sex"});
    CHECK(figures["strata"]["sex"]["f"]["brier"].number() == Approx(diseased));
    CHECK(run("evaluate", "v1", {"data.strata=sex", "require={figure='strata.sex.*.brier', max=0.05}"}).err ==
          contains("strata.sex.m.brier is 0.072"));

    summary("evaluate", "v2", {cut_at(45)});
    const harness::Result result =
        gather("compare", "both", {"task.runs=[v1,v2]", "require={figure='brier', max=0.05}"});
    CHECK(result.status == 3);
    CHECK(result.err == contains("brier of v2"));
    const Value compared = harness::read_json(folder() / "both/summary.json");
    const std::vector<Value>& tests = compared["differences"].items();
    const auto brier = std::ranges::find(tests, Value("brier"), [](const Value& test) { return test["figure"]; });
    REQUIRE(brier != tests.end());
    CHECK((*brier)["baseline_value"].number() == Approx((diseased + healthy) / 2));
}

TEST_CASE_FIXTURE(Clinic, "two sources that number their patients alike share none") {
    rows = "image,label,patient,source\n";
    add({-80}, "north");
    add({-20}, "south");
    rows.replace(rows.find("dr,2,"), 5, "dr,1,");
    const Value figures = summary("evaluate", "out")["patients"];
    CHECK(figures["count"] == 2);
    CHECK(figures["sensitivity"] == 0.5);
}
