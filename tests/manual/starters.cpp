#include "kernel/core/io/json.hpp"
#include "tests/harness/program.hpp"

#include <sstream>

using namespace harness;

namespace {

std::vector<std::string> lines_of(const path& file) {
    std::istringstream text(read(file));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return lines;
}

/// A third party's task, which needs a value of every type. Its library is never loaded.
void install_survey(const Scratch& scratch, const std::string& kind) {
    scratch.write("mine/survey.so", "");
    scratch.write("mine/survey.json", R"({"kind": "task", "name": "survey", "about": "Two\nlines", "parameters": [
        {"name": "share", "type": "number", "min": 0.1, "max": 0.4, "required": true, "help": "a\n[b]"},
        {"name": "years", "type": "list", "of": {"type": "integer"}, "min": 1990, "required": true},
        {"name": "ages", "type": "range", "required": true},
        {"name": "eye", "type": "text", "choices": ["left", "right"], "required": true},
        {"name": "costs", "type": "map", "of": {"type": "boolean"}, "required": true},
        {"name": "site", "type": "table", "required": true, "parameters": [{"name": "list", "type": "path", "required": true}]},
        {"name": "second", "type": "plugin", "kind": "dataset", "required": true},
        {"name": "extra", "type": "plugin", "kind": "grader", "top_level": true},
        {"name": "reader", "type": "plugin", "kind": ")" +
                                          kind + R"(", "top_level": true, "required": true},
        {"name": "title", "type": "text", "top_level": true, "required": true}]})");
}

} // namespace

TEST_CASE("init writes a short, valid config for each task") {
    const Scratch scratch;
    const fovea::Value tasks =
        fovea::kernel::parse_json(run_fovea(scratch, {"list", "task", "--json"}).out.c_str(), "");
    CHECK(tasks.size() > 5);
    for (const fovea::Value& task : tasks.items()) {
        const std::string name = task["name"].text();
        CAPTURE(name);
        CHECK(run_fovea(scratch, {"init", name}).status == 0);
        const Result checked = run_fovea(scratch, {"check", name + ".toml", "--no-data"});
        CHECK(checked.status == 0);
        CHECK(checked.err == "");
        CHECK(lines_of(scratch / (name + ".toml")).size() < 80);
    }
}

TEST_CASE("a starter runs once the lines that init names are filled in") {
    const Scratch scratch;
    const Result result = run_fovea(scratch, {"init", "robustness"});
    const std::map<std::string, path> answers{{"data.path", source_path("configs/quickstart/images")},
                                              {"model.weights", source_path("configs/quickstart/model")}};
    std::vector<std::string> lines = lines_of(scratch / "robustness.toml");
    std::istringstream said(result.out.c_str());
    std::size_t number = 0;
    for (std::string word, key; said >> word;) {
        if (word != "line" || !(said >> number >> word >> key)) continue;
        std::string& line = lines.at(number - 1);
        CHECK(line.find("FILL IN") != std::string::npos);
        line.replace(line.find("PATH"), 4, answers.at(key));
    }
    std::string filled;
    for (const std::string& line : lines) filled += line + '\n';
    const Result run = run_config(scratch, filled, {"optimizer.max_queries=10", "task.maps=0"});
    REQUIRE_MESSAGE(run.status == 0, run.err);
    CHECK(read_csv(scratch / "out/images.csv").rows.at(0).at("predicted") == "normal");
}

TEST_CASE("init serves a third party's task from its manifest") {
    const Scratch scratch;
    install_survey(scratch, "grader");
    CHECK(run_fovea(scratch, {"init", "survey", "--plugin-dir", "mine"}).err ==
          contains("no grader plugin is installed"));
    CHECK_FALSE(exists(scratch / "survey.toml"));

    install_survey(scratch, "explainer");
    CHECK(run_fovea(scratch, {"init", "survey", "--plugin-dir", "mine"}).out == contains(": task.years\n"));
    const Result checked = run_fovea(scratch, {"check", "survey.toml", "--no-data", "--plugin-dir", "mine"});
    CHECK_MESSAGE(checked.out == contains("years = [1990]"), checked.err);
}

TEST_CASE("init keeps an existing file, and names the tasks") {
    const Scratch scratch;
    scratch.write("predict.toml", "mine");
    const Result refused = run_fovea(scratch, {"init", "predict"});
    CHECK(refused.status == 2);
    CHECK(refused.err == contains("predict.toml exists already"));
    CHECK(read(scratch / "predict.toml") == "mine");
    CHECK(run_fovea(scratch, {"init", "evalute"}).err == contains("did you mean \"evaluate\"?"));
    CHECK(run_fovea(scratch, {"init"}).err == contains("robustness"));
}
