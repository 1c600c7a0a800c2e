#include "kernel/core/io/json.hpp"
#include "tests/harness/program.hpp"

using namespace harness;
namespace fs = std::filesystem;

TEST_CASE("list and describe read the manifests, and load no library") {
    const Scratch scratch;
    scratch.write("mine/haze.so", "not a library");
    scratch.write("mine/haze.json", R"({"kind": "perturbation", "name": "haze", "about": "A cataract",
        "parameters": [{"name": "strength", "type": "number", "help": "How thick", "default": 0.5, "min": 0, "max": 1}]})");
    const Result listed = run_fovea(scratch, {"list", "perturbation", "--plugin-dir", "mine"});
    CHECK(listed.out == contains("A cataract"));
    CHECK(listed.out != contains("count"));
    CHECK(listed.err == "");
    CHECK(run_fovea(scratch, {"--plugin-dir", "mine", "describe", "haze"}).out ==
          contains("How thick (from 0 to 1; default 0.5)"));
    const Result json = run_fovea(scratch, {"describe", "perturbation/haze", "--json"}, {"FOVEA_PLUGIN_PATH=mine"});
    CHECK(fovea::kernel::parse_json(json.out.c_str(), "")["parameters"].at(0)["default"] == 0.5);
}

TEST_CASE("the working directory is never searched, and --plugin-dir comes first") {
    const Scratch scratch;
    scratch.write("count.so", "");
    scratch.write("count.json", R"({"kind": "task", "name": "count", "about": "An impostor"})");
    CHECK(run_fovea(scratch, {"describe", "count"}).out == contains("Sums some numbers"));
    CHECK(run_fovea(scratch, {"describe", "count"}, {"FOVEA_PLUGIN_PATH=:"}).status == 2);
    CHECK(run_fovea(scratch, {"describe", "count", "--plugin-dir", "."}).out == contains("An impostor"));
}

TEST_CASE("a library that is broken, too new or lacks another is named, and does not stop the others") {
    const Scratch scratch;
    scratch.write("mine/junk.so", "not a library");
    scratch.write("mine/torn.so", "");
    scratch.write("mine/torn.json", "{\"kind\":");
    fs::copy(build_path("tests/unloadable"), scratch / "mine");
    const Result result = run_config(scratch, "task.type = \"count\"", {"--plugin-dir", "mine"});
    CHECK(result.status == 0);
    CHECK(result.err == contains("junk.so is passed over"));
    CHECK(result.err == contains("torn.json is not valid JSON"));
    CHECK(result.err == contains("it was built for ABI 99"));
    CHECK(result.err == contains("fixture-orphan.so: libfixture-needed.so: cannot open"));
}

TEST_CASE("a plugin that the installation leaves out is listed, and says how to get it") {
    const Scratch scratch;
    scratch.write("mine/survey.json", R"({"kind": "task", "name": "survey", "about": "Asks"})");
    scratch.write("mine/survey.absent", "ask the library");
    CHECK(run_fovea(scratch, {"list", "--plugin-dir", "mine"}).out == contains("Asks (not installed)"));
    const Result refused = run_config(scratch, "task.type = 'survey'", {"--plugin-dir", "mine"});
    CHECK(refused.status == 2);
    CHECK(refused.err == contains("survey is not installed\n       ask the library"));
}

TEST_CASE("a library without a manifest declares itself") {
    const Scratch scratch;
    fs::copy(build_path("tests/lib/fixture-lift.so"), scratch.folder());
    CHECK(run_fovea(scratch, {"describe", "lift"}, {"FOVEA_PLUGIN_PATH=" + scratch.folder().string()}).out ==
          contains("default 0.1"));
}

TEST_CASE("a table without a type gets the plugin that reads its weights") {
    const Scratch scratch;
    const auto create = [](const path& weights) {
        return fovea::Instance(host(), "model", fovea::Value::table({{"weights", weights.string()}}));
    };
    CHECK(create(scratch.write("model/w.LINEAR", "")).type() == "linear");
    CHECK(create(scratch / "model/w.LINEAR").options()["slopes"] == toml("[0.0, 10.0]"));
    CHECK(harness::log().find("chose model \"linear\"") != std::string::npos);
    CHECK(refusal([&] { create(scratch.write("w.xyz", "")); }) == contains("no model plugin recognises"));
    CHECK(refusal([&] { create(scratch / "absent"); }) == contains("absent does not exist"));
}

TEST_CASE("a model that cannot be loaded does not keep another from being chosen") {
    const Scratch scratch;
    scratch.write("mine/a.so", "not a library");
    scratch.write("mine/a.json", R"({"kind": "model", "name": "a", "files": ["*.linear"]})");
    scratch.write("mine/t.so", "");
    scratch.write(
        "mine/t.json",
        R"({"kind": "task", "name": "t", "parameters": [{"name": "model", "type": "plugin", "kind": "model"}]})");
    scratch.write("w.linear", "");
    const Result result =
        run_config(scratch, "task = { type = 't', model.weights = 'w.linear' }", {"--plugin-dir", "mine"});
    CHECK(result.err == contains("warning: cannot load the plugin mine/a.so"));
    CHECK(result.err == contains("chose model \"linear\""));
}

TEST_CASE("bad usage exits 2 and says what was meant") {
    const Scratch scratch;
    const auto complaint = [&](const std::vector<std::string>& arguments) {
        const Result result = run_fovea(scratch, arguments);
        CHECK(result.status == 2);
        CHECK(result.out == "");
        return result.err;
    };
    CHECK(complaint({"rnu"}) == contains("did you mean \"run\"?"));
    CHECK(complaint({"run"}) == contains("usage: fovea run CONFIG"));
    CHECK(complaint({"run", "a.toml", "--frehs"}) == contains("did you mean \"fresh\"?"));
    CHECK(complaint({"run", "a.toml", "--threads", "0"}) == contains("--threads"));
    CHECK(complaint({"run", "a.toml"}) == contains("cannot read a.toml: No such file"));
    CHECK(complaint({"run", "."}) == contains("cannot read ."));
    CHECK(complaint({"list", "tasks"}) == contains("did you mean \"task\"?"));
    CHECK(complaint({"describe", "lfit"}) == contains("did you mean \"lift\"?"));
}
