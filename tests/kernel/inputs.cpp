// A run never removes or replaces what it reads.
#include "tests/harness/program.hpp"

using namespace harness;
namespace fs = std::filesystem;

namespace {

/// A finished run in "out", with one more in "out/inner".
struct EarlierRun : Scratch {
    EarlierRun() { REQUIRE(run_config(*this, config, {"task.nested={task = {type = 'count'}}"}).status == 0); }

    Result afresh(const std::string& file) const { return run_config(*this, config, {"task.file=" + file, "--fresh"}); }

    void check_refused(const Result& result) const {
        CHECK(result.err == contains("which this run reads"));
        CHECK(read(folder() / "out/numbers/all.txt") == "16");
        CHECK(exists(folder() / "out/inner/records.jsonl"));
    }

    std::string config = "[task]\ntype = \"count\"\nto = 4\n";
};

} // namespace

TEST_CASE_FIXTURE(EarlierRun, "--fresh keeps what the config names, directly, by a link or by a pattern") {
    fs::create_directory_symlink("out", folder() / "latest");
    fs::create_directory(folder() / "links");
    fs::create_symlink("../out/numbers/all.txt", folder() / "links/weights");
    for (const char* file : {"out", "out/", "latest", "out/numbers", "latest/numbers/all.txt", "out/inner/summary.json",
                             "links", "out/in*", "o*/numbers/*.txt"}) {
        CAPTURE(file);
        check_refused(afresh(file));
    }
}

TEST_CASE_FIXTURE(EarlierRun, "a pattern passes over the task's own earlier run, and over no other") {
    const std::string stored = read(folder() / "out/config.toml");
    write("out/config.toml", std::string(stored).replace(stored.find("count"), 5, "other"));
    check_refused(afresh("o*"));
    write("out/config.toml", stored);
    CHECK(afresh("o*").status == 0);
}

TEST_CASE_FIXTURE(EarlierRun, "--fresh goes ahead beside the user's own files, and below a folder that is read") {
    write("out/mine/notes.txt", "mine");
    fs::create_directory_symlink("out", folder() / "latest");
    for (const char* file : {"out/mine", "."}) CHECK(afresh(file).status == 0);
}

TEST_CASE_FIXTURE(EarlierRun, "the config file is an input, unless it is the run's own") {
    check_refused(run_fovea(*this, {"run", "out/inner/config.toml", "--out", "out", "--fresh"}));
    CHECK(run_fovea(*this, {"run", "out/config.toml", "--out", "out", "--fresh"}).status == 0);
    write("out/config.toml", "# mine\n" + config);
    CHECK(run_fovea(*this, {"run", "out/config.toml", "--out", "out"}).status == 2);
    CHECK(read(folder() / "out/config.toml").starts_with("# mine"));
}

TEST_CASE_FIXTURE(EarlierRun, "without --fresh, a run that has lost its config does not replace an input either") {
    fs::remove(folder() / "out/config.toml");
    check_refused(run_config(*this, config, {"task.file=out/numbers/all.txt"}));
}
