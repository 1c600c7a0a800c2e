#include "tests/harness/program.hpp"

using namespace harness;

TEST_CASE("each file under configs passes check --no-data, with no warning") {
    const Scratch scratch;
    int configs = 0;
    for (const path& file : std::filesystem::recursive_directory_iterator(source_path("configs"))) {
        if (file.extension() != ".toml") continue;
        CAPTURE(file.string());
        const Result result = run_fovea(scratch, {"check", file, "--no-data"});
        CHECK(result.status == 0);
        CHECK(result.err == "");
        ++configs;
    }
    CHECK(configs > 0);
}

TEST_CASE("each config of the papers has overrides for a small run, which pass check --no-data too") {
    const Scratch scratch;
    for (const path& file : std::filesystem::directory_iterator(source_path("configs/papers"))) {
        if (file.extension() != ".toml") continue;
        const path small = file.parent_path() / "small" / file.filename().replace_extension(".txt");
        CAPTURE(small.string());
        const Result result = run_fovea(scratch, {"check", file, '@' + small.string(), "--no-data"});
        CHECK(result.status == 0);
        CHECK(result.err == "");
    }
}
