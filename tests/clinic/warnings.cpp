#include "clinic.hpp"
#include "io/hash.hpp"

using harness::contains;

namespace {

doctest::String warnings_in(const fovea::Value& summary) {
    std::string all;
    for (const fovea::Value& warning : summary["warnings"].items()) all += warning.text() + '\n';
    return all.c_str();
}

} // namespace

TEST_CASE_FIXTURE(Clinic,
                  "training images are counted in the summary and the report, on a rerun too, and can be gated") {
    add_many(3, {-80, 20});
    const Value unknown = summary("evaluate", "unknown", {"require={figure='warnings', max=0}"});
    CHECK(unknown["warnings"] == Value::list());
    CHECK_FALSE(unknown.has("trained_on"));

    std::string listing;
    for (const char* name : {"photos/1_left0.pgm", "photos/3_right0.pgm"})
        listing += fovea::files::sha256(harness::read(folder() / name)) + '\n';
    write("trained-on.sha256", listing);
    for (const std::string task : {"evaluate", "predict", "robustness"}) {
        CAPTURE(task);
        CHECK(summary(task, task)["trained_on"] == 2);
        const harness::Result again =
            run(task, task, {"require=[{figure='trained_on', max=0}, {figure='warnings', max=0}]"});
        CHECK(again.status == 3);
        CHECK(again.err == contains("warning: the model was trained on 2 of these images (of 6 in all)"));
        CHECK(again.err == contains("warnings is 1, above"));
        CHECK(harness::read_json(folder() / task / "summary.json")["gates"].at(0)["passed"] == false);
        const std::string page = report(task).c_str();
        CHECK(page.find("trained on 2") < page.find("<h2"));
    }
    CHECK(summary("evaluate", "unknown")["trained_on"] == 2);

    write("compare.toml", "task = { type = 'compare', runs = ['evaluate', 'predict'] }");
    CHECK(harness::run_fovea(*this, {"run", "compare.toml"}).err == contains("in predict: the model was trained on 2"));
}

TEST_CASE_FIXTURE(Clinic, "what was said while preparing or working outlasts a rerun and a merge") {
    add_many(2, {-80, 20});
    write("photos/2_right0.pgm", "P2\n1 1\n100\n0\n");
    const std::string unused = "data.label_map={x='y'}";
    const Value whole = summary("evaluate", "whole", {unused, "model.fit=fundus"});
    CHECK(warnings_in(whole) == contains("maps labels that no image has"));
    CHECK(warnings_in(whole) == contains("lit disc"));
    CHECK(summary("evaluate", "whole", {unused, "model.fit=fundus"})["warnings"] == whole["warnings"]);

    summary("evaluate", "0", {unused, "model.fit=fundus", "--shard", "0/2"});
    summary("evaluate", "1", {unused, "model.fit=fundus", "--shard", "1/2"});
    CHECK(harness::run_fovea(*this, {"merge", "0", "1", "--out", "all"}).err == contains("lit disc"));
    CHECK(harness::read_json(folder() / "all/summary.json")["warnings"] == whole["warnings"]);
}

TEST_CASE_FIXTURE(Clinic, "a warning goes when its cause does") {
    add({-80, 20});
    CHECK(warnings_in(summary("evaluate", "out", {"optimizer.max_queries=5"})) == contains("does not use [optimizer]"));
    CHECK(warnings_in(summary("evaluate", "out")) == "");
}

TEST_CASE_FIXTURE(Clinic, "a model that refers every patient is warned of, though it clears some photographs") {
    add_many(3, {-80, -80});
    add_many(10, {80, 20});
    for (const std::string task : {"evaluate", "robustness"})
        CHECK(warnings_in(summary(task, task)) == contains("refers every patient, the 10 healthy ones too"));
    add({20, 20});
    CHECK(warnings_in(summary("evaluate", "one-cleared")) == "");
}

TEST_CASE_FIXTURE(Clinic, "a model that gives one answer to everything is warned of in each task") {
    add_many(6, {-80, 20});
    for (const std::string task : {"evaluate", "predict", "robustness"})
        CHECK(warnings_in(summary(task, task, {cut_at(200)})) == contains("the same answer, \"normal\", to all 12"));
    CHECK(warnings_in(summary("predict", "unlabelled", {cut_at(200), "data.labelled=false"})) ==
          contains("same answer"));
    CHECK(warnings_in(summary("evaluate", "healthy", {"data.include={label='normal'}"})) == "");

    add_many(6, {-20, 20});
    CHECK(warnings_in(summary("train", "blind",
                              {"model={type='resnet', depth=10, width=2, stem=2, size=32}", "task.epochs=1",
                               "data.exclude={patient=[1,2,3,4,5,6]}"})) == contains("same answer"));
}
