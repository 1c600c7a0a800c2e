#include "clinic.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <set>

using doctest::Approx;
using harness::contains;

TEST_CASE_FIXTURE(Clinic, "a patient is diseased if any photograph is, and referred if any is") {
    add({-80, -20}); // found by one eye
    add({-20, 80});  // found by the wrong eye
    add({-20, 20});  // missed
    add({20, 80});   // a false alarm
    add_many(3, {20, 20});
    const Value figures = summary("evaluate", "out");
    CHECK(figures["sensitivity"].number() == Approx(1.0 / 4));
    const Value& by_patient = figures["patients"];
    CHECK(by_patient["count"] == 7);
    CHECK(by_patient["sensitivity"].number() == Approx(2.0 / 3));
    CHECK(by_patient["specificity"].number() == Approx(3.0 / 4));
    // SciPy's Wilson interval for 2 of 3.
    CHECK(by_patient["intervals"]["sensitivity"].at(0).number() == Approx(0.2076596));

    decision.clear();
    CHECK_FALSE(summary("evaluate", "no-health").has("patients"));
}

TEST_CASE_FIXTURE(Clinic, "an attack has a patient missed only if it turns every referred photograph") {
    add({-55, -90}); // one eye holds
    add({-55, -57}); // both turn
    add({-55, 45});  // the attack has no reason to turn the healthy eye
    add({-20, 90});  // referred by mistake, which no search tests
    add({45, 10});   // one turned eye refers a healthy patient
    add({10, 20});
    const Value figures = summary("robustness", "out");
    CHECK(figures["patients"]["sensitivity"] == 1);
    const Value& attacked = figures["results"].at(0)["patients"];
    CHECK(attacked["clean_specificity"] == 1);
    CHECK(attacked["attacked_sensitivity"] == 0.5);
    CHECK(attacked["verified_sensitivity"] == 0.25);
    CHECK(attacked["attacked_specificity"] == 0.5);
    CHECK(attacked["verified_specificity"] == 0.5);

    summary("robustness", "other", {cut_at(30)});
    write("compare.toml", "task = { type = 'compare', runs = ['out', 'other'] }");
    REQUIRE(harness::run_fovea(*this, {"run", "compare.toml"}).status == 0);
    const Value compared = harness::read_json(folder() / "runs/compare/summary.json");
    CHECK(compared["results"].at(0)["patients"]["sensitivity"] == 0.5);
}

TEST_CASE_FIXTURE(Clinic, "a sample of patients keeps each whole, and a larger one holds a smaller") {
    add_many(12, {-80, 20, 30});
    const auto drawn = [&](int count) {
        const std::string out = fmt::format("out-{}", count);
        CHECK(summary("evaluate", out, {"data.sample_by=patient", fmt::format("data.sample={}", count)})["images"] ==
              3 * count);
        std::set<std::string> names;
        for (const auto& row : harness::read_csv(folder() / out / "images.csv").rows) names.insert(row.at("group"));
        CHECK(std::ssize(names) == count);
        return names;
    };
    CHECK(std::ranges::includes(drawn(7), drawn(3)));
    CHECK(refusal("evaluate", {"data.sample_by=patient"}) == contains("say how many patients"));
}

TEST_CASE_FIXTURE(Clinic,
                  "a table without patients takes them from the names of fellow eyes, and a split keeps each whole") {
    add_many(10, {-80, -80});
    add_many(10, {20, 20});
    rows.replace(rows.find("patient"), 7, "unnamed");
    decision.clear();
    const Words training{"model={type='resnet', depth=10, width=2, stem=2, size=32}", "task.epochs=1"};
    summary("train", "together", training);
    std::map<std::string, std::set<std::string>> parts;
    for (const auto& row : harness::read_csv(folder() / "together/images.csv").rows)
        parts[row.at("image").substr(0, row.at("image").find('_'))].insert(row.at("part"));
    CHECK(parts.size() == 20);
    for (const auto& [patient, own] : parts) CHECK(own.size() == 1);

    CHECK(refusal("evaluate", {"data.pattern='{group}_*'", "data.group_column=unnamed"}) == contains("keep one"));
    CHECK(refusal("evaluate", {"data.pattern='{group}-*'"}) == contains("matches the pattern"));
    CHECK(refusal("evaluate", {"data.sample=2", "data.sample_by=patient", "data.infer_patients=false"}) ==
          contains("names no patient"));
}

TEST_CASE_FIXTURE(Clinic, "a join of one source takes each eye's label from its own column") {
    add({-80, 20});
    write("photos/eyes.csv", "image,patient,left,right\n1_left0,1,dr,\n1_right0,1,,normal\n");
    const auto joined = [](const std::string& more) {
        const std::string set = "{type='table', path='photos/eyes.csv', source='a', label_column=";
        return Words{"data={type='join', sets=[" + set + "'left'}, " + set + "'right'" + more + "}]}"};
    };
    const Value figures = summary("evaluate", "out", joined(""));
    CHECK(figures["images"] == 2);
    CHECK(figures["patients"]["count"] == 1);
    CHECK(figures["skipped"].size() == 0);
    CHECK(refusal("evaluate", joined(", split={run='r', part='test'}")) == contains("give it to the join itself"));
}

TEST_CASE_FIXTURE(Clinic, "strata have figures, a worst one whose gap is tested by patient, and gates") {
    add_many(2, {-80, -80}, "m,49.9");
    add_many(8, {-20, -20}, "M,50");
    add_many(17, {-55, -55}, "f,62.5");
    add_many(3, {-20, -20}, "f,");
    const std::string strata = "data.strata=['sex', {column='age', cuts=[50, 62.5]}]";
    const Value figures = summary("evaluate", "out", {strata});
    CHECK(figures["strata"]["age"].keys() == Words{"<50", "50-62.5", ">=62.5", "unknown"});
    CHECK(figures["strata"]["age"]["50-62.5"]["images"] == 16);
    CHECK(figures["strata"]["sex"]["f"]["sensitivity"].number() == Approx(0.85));
    CHECK(figures["strata"]["sex"]["m"]["patients"]["count"] == 10);
    const Value& gap = figures["worst_strata"]["sex"]["sensitivity"];
    CHECK(gap["stratum"] == "m");
    CHECK(gap["gap"].number() == Approx(0.65));
    // Twice SciPy's one-sided Fisher test of 2 in 10 against 17 in 20 patients.
    CHECK(gap["p"].number() / (2 * 0.000974238155647451) == Approx(1));
    CHECK(report("out") == contains("The clearest gap between strata is in sensitivity"));
    CHECK(harness::read_csv(folder() / "out/images.csv").rows.at(0).contains("stratum_age"));

    const auto gated = [&](const std::string& gate) { return run("evaluate", "out", {strata, "require=" + gate}); };
    CHECK(gated("{figure='strata.age.>=62.5.sensitivity', min=1}").status == 0);
    CHECK(gated("{figure='strata.sex.*.sensitivity', min=0.5}").err == contains("strata.sex.m.sensitivity is 0.2,"));
    CHECK(gated("{figure='strata.sex.f.intervals.sensitivity.0', min=0.6}").status == 0);
    CHECK(gated("{figure='strata.sex.f.intervals.sensitivity.0', min=0.7}").status == 3);
    CHECK(gated("{figure='intervals.sensitivity', min=0}").err == contains("intervals.sensitivity.0"));

    const Value attacked = summary("robustness", "attacked", {strata})["results"].at(0);
    CHECK(attacked["strata"]["sex"]["f"]["attacked_sensitivity"] == 0);
    CHECK(attacked["worst_strata"]["sex"]["clean_sensitivity"]["stratum"] == "m");
    CHECK(attacked["worst_strata"]["sex"]["attacked_sensitivity"]["stratum"] == "f");

    CHECK(refusal("evaluate", {"data.strata=sxe"}) == contains("sex"));
    CHECK(refusal("evaluate", {"data.strata={column='sex', cuts=[1]}"}) == contains("cannot cut"));
    CHECK(refusal("evaluate", {"data.strata={column='age', cuts=[65, 50]}"}) == contains("numbers that rise"));
    CHECK(refusal("evaluate", {"data.strata={column='age', cut=[50]}"}) == contains("entry 1 of `strata`"));
    CHECK(refusal("evaluate", {"data.strata=image"}) == contains("more than 50 values"));
}
