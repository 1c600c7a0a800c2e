// Every library in the plugin folder passes `fovea plugin test`.
#include "needed_options.hpp"
#include "tests/harness/program.hpp"

#include <set>

using namespace harness;
namespace fs = std::filesystem;

TEST_CASE("every built-in plugin keeps the contract of its kind") {
    std::set<path> libraries;
    for (const fs::directory_entry& file : fs::directory_iterator(build_path("lib/fovea/plugins")))
        if (file.path().extension() == ".so") libraries.insert(file.path());
    REQUIRE(!libraries.empty());

    for (const path& library : libraries) {
        const std::string name = library.stem();
        if (name.ends_with("-python") || name == "model-timm") continue; // tests/python checks those that need Python
        SUBCASE(name.c_str()) {
            const Scratch scratch;
            std::vector<std::string> words = needed_options(name, scratch);
            words.insert(words.begin(), {"plugin", "test", library, "--threads", "2"});
            const Result result = run_fovea(scratch, words);
            INFO(result.out, result.err);
            CHECK_MESSAGE(result.status != 2, "give the options of ", name, " in needed_options.cpp");
            CHECK(result.status == 0);
        }
    }
}
