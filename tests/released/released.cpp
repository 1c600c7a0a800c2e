// What a release stored opens, resumes and merges. The expected values are those that the release itself wrote.
#include "tests/harness/program.hpp"

#include <algorithm>

using namespace harness;
using fovea::Value;
namespace fs = std::filesystem;

namespace {

using Words = std::vector<std::string>;

/// The frozen folder of one release after the other, each in a pass of its own through the test.
std::string each_release() {
    std::string release;
    SUBCASE("first") {
        release = "0.1";
    }
    SUBCASE("latest") {
        release = "0.1-1a2203c";
    }
    return release;
}

/// A copy of what a release wrote.
struct Released : Scratch {
    explicit Released(const std::string& release = each_release()) {
        const path frozen = source_path("tests/released/" + release);
        const std::string mark = "@FOLDER@";
        for (const auto& entry : fs::recursive_directory_iterator(frozen)) {
            if (!entry.is_regular_file()) continue;
            std::string bytes = read(entry.path());
            for (std::size_t at = 0; (at = bytes.find(mark, at)) != std::string::npos;)
                bytes.replace(at, mark.size(), fs::canonical(folder()));
            write(entry.path().lexically_relative(frozen), bytes);
        }
    }

    Value summary(const std::string& run) const { return read_json(folder() / run / "summary.json"); }

    /// Runs the config of `run`, and returns the summary.
    Value run_into(const std::string& run, const std::string& out, int status = 0) const {
        const Result result = run_fovea(*this, {"run", run + "/config.toml", "--out", out, "--threads", "1"});
        REQUIRE_MESSAGE(result.status == status, result.err);
        return summary(out);
    }
};

/// Each figure of `then` is still there, and as it was, unless its place ends in one of `ignored`. More may have come.
void check_kept(const Value& then, const Value& now, const Words& ignored, double tolerance,
                const std::string& place = "") {
    CAPTURE(place);
    if (then.is_number()) {
        REQUIRE(now.is_number());
        CHECK(now.number() == doctest::Approx(then.number()).epsilon(tolerance));
    } else if (then.is_list()) {
        REQUIRE(now.size() == then.size());
        for (std::size_t i = 0; i < then.size(); ++i) check_kept(then.at(i), now.at(i), ignored, tolerance, place);
    } else if (then.is_table()) {
        for (const std::string& key : then.keys()) {
            const std::string below = std::string(place).append("/").append(key);
            const auto names_it = [&](const std::string& end) { return below.ends_with('/' + end); };
            if (std::ranges::none_of(ignored, names_it)) check_kept(then[key], now[key], ignored, tolerance, below);
        }
    } else {
        CHECK(now == then);
    }
}

struct LatestRelease : Released {
    LatestRelease() : Released("0.1-1a2203c") {}
};

/// The figures that no later run repeats, and those that CHANGELOG.md lists as corrected.
Words unstable_and(Words more = {}) {
    // The first release ranked "normal" by probabilities that had all rounded to 1.
    more.insert(more.end(),
                {"timing", "versions", "warnings", "normal/auc", "normal/average_precision", "validation/auc"});
    // It now counts fellow eyes, and what a threshold saw.
    more.emplace_back("trained_on");
    for (const char* figure :
         {"auc", "average_precision", "detector_auc", "f1_weighted", "f1_macro", "mcc", "kappa_quadratic", "ece", "mce",
          "brier", "ppv", "npv", "referrals_per_1000", "mean_probability", "difference"})
        more.push_back(std::string("intervals/") + figure);
    more.emplace_back("validation/intervals/accuracy");
    return more;
}

} // namespace

TEST_CASE_FIXTURE(Released, "a finished run of each task opens with its figures, columns and records") {
    for (const std::string task : {"perturb", "classifier", "detector", "calibrate", "predict", "evaluate",
                                   "evaluate-detector", "robustness", "explain", "minimize", "compare", "review"}) {
        CAPTURE(task);
        const std::string run = "runs/" + task;
        const Value then = summary(run);
        const std::string records = read(folder() / run / "records.jsonl");
        const path table = folder() / run / "images.csv";
        const Words columns = exists(table) ? read_csv(table).header : Words();

        // The release took a patient's eyes for independent in its paired tests, and let GUESS turn back.
        const Words corrected = task == "calibrate" ? Words{"ece", "mce", "brier"} : Words{"p", "p_holm"};
        check_kept(then, run_into(run, run), unstable_and(corrected), 1e-6);
        CHECK(read(folder() / run / "records.jsonl").starts_with(records));
        CHECK(exists(folder() / run / "report.html"));
        for (const std::string& column : columns) CHECK(std::ranges::count(read_csv(table).header, column) == 1);
    }
}

TEST_CASE_FIXTURE(Released, "its models, calibrator and review answers give a new run the same figures") {
    for (const std::string task : {"evaluate", "evaluate-detector", "review"})
        check_kept(summary("runs/" + task), run_into("runs/" + task, "new/" + task), unstable_and(), 1e-3, task);
}

TEST_CASE_FIXTURE(LatestRelease, "its lesion finder, colour baseline, threshold, gate and document open whole") {
    // Before the others, whose new summaries would make it another edition.
    const Value document = summary("runs/document");
    check_kept(document, run_into("runs/document", "runs/document"), unstable_and({"skipped"}), 1e-6);
    CHECK(read(folder() / "runs/document/report.html").find("0002.png") == std::string::npos);

    for (const std::string task :
         {"lesion-finder", "evaluate-lesion-finder", "threshold", "evaluate-threshold", "gate"}) {
        CAPTURE(task);
        const Value then = summary("runs/" + task);
        const int status = then["no_worse"] == 0 ? 3 : 0;
        check_kept(then, run_into("runs/" + task, "runs/" + task, status), unstable_and(), 1e-6);
        if (task.starts_with("evaluate"))
            check_kept(then, run_into("runs/" + task, "new/" + task), unstable_and(), 1e-3);
    }
}

TEST_CASE_FIXTURE(Released, "the published GUESS gives its calibration figures") {
    if (exists(folder() / "runs/document")) return; // that release had mended GUESS already
    const Words command{"run", "runs/calibrate/config.toml", "calibrator.published=true", "--out", "new"};
    REQUIRE(run_fovea(*this, command).status == 0);
    for (const char* key : {"ece", "mce", "brier"})
        check_kept(summary("runs/calibrate")[key], summary("new")[key], {}, 1e-3, key);
}

TEST_CASE_FIXTURE(Released, "a run that was killed within a record resumes") {
    // A score made again may differ in its last digit, and so may the calibrator that "predict" reads.
    for (const std::string task : {"perturb", "predict", "calibrate", "evaluate", "robustness", "explain"}) {
        CAPTURE(task);
        const std::string run = "runs/" + task;
        const Value then = summary(run);
        const std::string records = read(folder() / run / "records.jsonl");
        const std::size_t last_image = records.rfind(R"({"key":"image/)");
        REQUIRE(last_image != std::string::npos);
        write(run + "/records.jsonl", records.substr(0, last_image + 20));
        fs::remove(folder() / run / "summary.json");

        const Value now = run_into(run, run);
        CHECK(read(folder() / run / "records.jsonl").starts_with(records.substr(0, last_image)));
        for (const char* key : {"complete", "images", "hashes", "accuracy", "auc", "answers"})
            if (then.has(key)) check_kept(then[key], now[key], {}, 1e-3, key);
        for (std::size_t i = 0; i < then["results"].size(); ++i)
            CHECK(now["results"].at(i)["attacked_accuracy"] == then["results"].at(i)["attacked_accuracy"]);
    }
}

TEST_CASE_FIXTURE(Released, "an interrupted training goes on from its checkpoint") {
    const Value then = summary("interrupted");
    REQUIRE(then["complete"] == false);
    const Value now = run_into("interrupted", "interrupted");
    CHECK(now["epochs"].size() == 40);
    CHECK(now["epochs"].at(0) == then["epochs"].at(0));
    CHECK(exists(folder() / "interrupted/model/model.safetensors"));
}

TEST_CASE_FIXTURE(Released, "its shards merge into the figures of its whole run, also after one is resumed") {
    for (const std::string task : {"evaluate", "robustness"}) {
        const std::string shards = "shards/" + task;
        REQUIRE(run_fovea(*this, {"run", shards + "/1/config.toml", "--shard", "1/2", "--out", shards + "/1"}).status ==
                0);
        const Result merged = run_fovea(*this, {"merge", shards + "/0", shards + "/1", "--out", "merged/" + task});
        REQUIRE_MESSAGE(merged.status == 0, merged.err);
        check_kept(summary("runs/" + task), summary("merged/" + task), unstable_and({"forward_passes"}), 1e-3, task);
    }
}
