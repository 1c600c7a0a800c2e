#include "release.hpp"

using harness::contains;

TEST_CASE_FIXTURE(Release, "a document holds a model's hashes, figures, warnings and gates, and only that model's") {
    add_many(30, {-80, -55}, "m,40");
    add_many(10, {-20, -20});
    add_many(50, {20, 20});
    summary("evaluate", "v1");
    summary("calibrate", "fit", {"task.sensitivity=0.7", "calibrator.type=platt"});
    const std::string fitted = "calibrator.fitted=fit/calibrator.json";
    run("evaluate", "v2",
        {fitted, "data.strata=sex", "data.label_map={x='y'}", "require={figure='sensitivity', min=0.9}"});
    summary("robustness", "attacked", {fitted});
    gate(0);

    const Words keys{"task.runs=[fit,v2,attacked,gate]", "task.intended_use=<b>Screening"};
    const harness::Result result = gather("document", "paper", keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    const Value figures = harness::read_json(folder() / "paper/summary.json");
    CHECK(figures["gates_met"] == 1);
    CHECK(figures["gates_missed"] == 1);
    CHECK(result.err != contains("in gate: in v2"));
    CHECK(result.out == contains(fmt::format("come with {} warnings", figures["warnings"].size())));
    for (const std::string& part :
         {figures["date"].text(), harness::read_json(folder() / "v2/summary.json")["hashes"]["data"].text()})
        CHECK(report("paper") == contains(part));
    for (const char* part : {"On the 90 patients of “v2”, the model", "sensitivity is 75%", "for a sensitivity of 70%",
                             "&lt;b&gt;Screening", "in v2: data.label_map maps labels", "in v2: the threshold was",
                             "sensitivity is at least 0.9", "Worst stratum", "Patients under attack",
                             "is no worse than", "claims no compliance"})
        CHECK(report("paper") == contains(part));

    const std::string records = harness::read(folder() / "paper/records.jsonl");
    gather("document", "paper", keys);
    CHECK(harness::read(folder() / "paper/records.jsonl") == records);

    write("other.linear", "22");
    summary("evaluate", "other", {"model.weights=other.linear"});
    CHECK(gather("document", "x", {"task.runs=[v2,other]"}).err == contains("is not about the model"));
    CHECK(gather("document", "x", {"task.runs=fit"}).err == contains("no run that measures the model"));
    CHECK(gather("document", "x", {"task.runs=[v2,lost]"}).err == contains("no run matches"));
}

TEST_CASE_FIXTURE(Release, "a document names no file, folder or patient, though its runs' warnings do") {
    add_many(5, {-80});
    add_many(5, {20});
    write("photos/Ada Quill 1961.pgm", "");
    write("photos/bertram.pgm", harness::read(folder() / "photos/1_left0.pgm"));
    rows += "Ada Quill 1961,dr,MRN77120,f,40\nbertram,dr,MRN88231,f,40\n";
    std::filesystem::create_directory_symlink("photos", folder() / "dunmore");
    summary("evaluate", "v1", {"data.on_error=skip", "data.path=dunmore/labels.csv"});
    REQUIRE(report("v1") == contains("Ada Quill"));

    REQUIRE(gather("document", "paper", {"task.runs=v1"}).status == 0);
    for (const char* file : {"report.html", "summary.json", "records.jsonl"})
        for (const char* name : {"Quill", "bertram", "MRN", "_left0", "dunmore"})
            CHECK_MESSAGE(harness::read(folder() / "paper" / file).find(name) == std::string::npos, file, name);
    CHECK(report("paper") == contains("leave out 1 image"));
    CHECK(report("paper") == contains("1 duplicate image"));
}

TEST_CASE_FIXTURE(Release, "a document opens with the worst source, and has the preprocessing, errors and rejections") {
    rows = "image,label,patient,source\n";
    add_many(10, {-80}, "home");
    add_many(10, {20}, "home");
    add_many(3, {-80}, "away");
    add_many(1, {-20}, "away");
    add_many(6, {-95}, "away");
    add_many(4, {20}, "away");
    summary("evaluate", "v1", {rejecting_above(90), "model.fit=center-crop", "model.crop=0.875"});
    const harness::Result result = gather("document", "paper", {"task.runs=v1"});
    CHECK(result.out == contains("On the 8 patients of away in “v1”, the model's sensitivity is 75%"));
    for (const char* part :
         {"center-crop to 8 × 8 pixels, keeping the central 87.5%", "Analysis of the errors",
          "Of the diseased eyes, the quality check rejects 30%", "How the intervals were made", "Korn and Graubard"})
        CHECK(report("paper") == contains(part));
}

TEST_CASE_FIXTURE(Release, "a document refuses another preprocessing, and a gate that another threshold passed") {
    add_many(40, {-80});
    add_many(40, {20});
    summary("evaluate", "v1");
    summary("evaluate", "v2", {"decision.threshold=0.4"});
    gate(0);
    CHECK(gather("document", "paper", {"task.runs=[v2,gate]"}).status == 0);
    summary("evaluate", "v2", {"--fresh", "decision.threshold=0.99"});
    CHECK(gather("document", "paper", {"task.runs=[v2,gate]"}).err == contains("is out of date"));

    summary("evaluate", "nearest", {"model.interpolation=nearest"});
    CHECK(gather("document", "x", {"task.runs=[v1,nearest]"}).err == contains("preprocessing (interpolation)"));
}
