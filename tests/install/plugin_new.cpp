// What `fovea plugin new` writes and refuses. plugins_page.sh builds and runs the projects.
#include "kernel/tools/cluster/job_scripts.hpp"
#include "tests/harness/program.hpp"

#include <set>

using namespace harness;
namespace fs = std::filesystem;

namespace {

doctest::String text_of(const path& file) {
    return read(file).c_str();
}

} // namespace

TEST_CASE("a new project has the plugin's name throughout, and a config whose model exists") {
    const Scratch scratch;
    REQUIRE(run_fovea(scratch, {"plugin", "new", "explainer", "heat_map-2"}).status == 0);
    const path project = scratch / "heat_map-2";
    std::set<std::string> files;
    for (const fs::directory_entry& file : fs::directory_iterator(project)) {
        files.insert(file.path().filename());
        for (const char* placeholder : {"my-plugin", "MyPlugin", "my-kind", "\"../"})
            CHECK(text_of(file) != contains(placeholder));
    }
    CHECK(files == std::set<std::string>{".gitignore", "CMakeLists.txt", "README.md", "experiment.toml", "plugin.cpp",
                                         "test.cpp"});
    CHECK(text_of(project / "plugin.cpp") == contains("FOVEA_EXPLAINER(HeatMap2Explainer, \"heat_map-2\")"));
    const Result result = run_fovea(scratch, {"check", project / "experiment.toml", "explainer.0={type='model-map'}"});
    CHECK(result.err == contains("model \"resnet\" makes none"));
}

TEST_CASE("a name that holds a placeholder is kept as it is") {
    const Scratch scratch;
    REQUIRE(run_fovea(scratch, {"plugin", "new", "task", "my-kind"}).status == 0);
    CHECK(text_of(scratch / "my-kind/plugin.cpp") == contains("FOVEA_TASK(MyKindTask, \"my-kind\")"));
}

TEST_CASE("the next commands put this Fovea on PATH unless it is there") {
    const std::vector<std::string> command{"plugin", "new", "model", "mine"};
    const std::string bin = fs::canonical(build_path("bin"));
    const std::string steps = "  cd mine\n  cmake -B build && cmake --build build\n";
    CHECK(run_fovea({}, command, {"PATH=/absent"}).out ==
          contains("  export PATH=" + fovea::kernel::shell_word(bin) + ":\"$PATH\"\n" + steps));
    CHECK(run_fovea({}, command, {"PATH=/absent:" + bin}).out == contains("run it:\n\n" + steps));
}

TEST_CASE("a bad kind or name is refused, and nothing is written") {
    const Scratch scratch;
    const auto refused = [&](const std::string& kind, const std::string& name) {
        const Result result = run_fovea(scratch, {"plugin", "new", kind, name});
        CHECK(result.status == 2);
        CHECK(fs::is_empty(scratch.folder()));
        return result.err;
    };
    CHECK(refused("optimiser", "mine") == contains("did you mean \"optimizer\"?"));
    for (const char* kind : {"project", "..", "", "model/"})
        CHECK(refused(kind, "mine") ==
              contains("calibrator, dataset, decoder, explainer, model, optimizer, perturbation, reporter, task\n"));
    for (const char* name : {"", "Mine", "2d", "my plugin", "a/b", "../up", "a.b", "café", "a\"b"})
        CHECK(refused("model", name) == contains("cannot name a plugin"));
    CHECK(refused("model", std::string(41, 'a')) == contains("up to 40"));
    CHECK(refused("perturbation", "geometric") == contains("already has the perturbation \"geometric\""));
    CHECK(refused("perturbation", "random") == contains("already has the optimizer \"random\""));
}

TEST_CASE("whatever already has the name is left alone") {
    const Scratch scratch;
    scratch.write("project/plugin.cpp", "mine");
    scratch.write("file", "mine");
    fs::create_symlink("absent", scratch / "link");
    for (const std::string name : {"project", "file", "link"}) {
        const Result result = run_fovea(scratch, {"plugin", "new", "model", name});
        CHECK(result.status == 2);
        CHECK(result.err == contains("./" + name + " already exists"));
    }
    CHECK(read(scratch / "project/plugin.cpp") == "mine");
    CHECK(read(scratch / "file") == "mine");
    CHECK(fs::is_symlink(scratch / "link"));
}
