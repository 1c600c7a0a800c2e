#include "kernel/core/io/json.hpp"
#include "tests/harness/program.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

using namespace harness;
namespace fs = std::filesystem;

namespace {

const std::string count = "[task]\ntype = \"count\"\nto = 4\n";
const std::vector<std::string> slow_run{"run", "test.toml", "task.to=100", "task.pause=10", "--out", "out"};

int sum_in(const Scratch& scratch, const std::string& folder = "out") {
    return read_json(scratch / folder / "summary.json")["sum"].as<int>();
}

void wait_for_a_record(const Scratch& scratch) {
    const path records = scratch / "out/records.jsonl";
    for (int tries = 0; !fs::exists(records) || std::ranges::count(read(records), '\n') < 2; ++tries) {
        REQUIRE(tries < 30'000);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

} // namespace

TEST_CASE("a run prints its table, and leaves a config that repeats it") {
    const Scratch scratch;
    const Result result = run_config(scratch, count, {"task.to=5", "--quiet"});
    CHECK(result.status == 0);
    CHECK(result.out == "sum\n 15\n");
    CHECK(result.err == "");
    const fovea::Value summary = read_json(scratch / "out/summary.json");
    CHECK(summary["format"] == 1);
    CHECK(summary["versions"]["plugins"]["task/count"] == FOVEA_VERSION);

    const Result again = run_fovea(scratch, {"run", "out/config.toml", "--json"});
    CHECK(fovea::kernel::parse_json(again.out.c_str(), "")["sum"] == 15);
    CHECK(read(scratch / "runs/config/config.toml") == read(scratch / "out/config.toml"));
}

TEST_CASE("check says what would run, and writes nothing") {
    const Scratch scratch;
    scratch.write("test.toml", count);
    CHECK(run_fovea(scratch, {"check", "test.toml"}).out == contains("numbers: 4"));
    CHECK(run_fovea(scratch, {"check", "test.toml", "task.fail=construct"}).status == 2);
    CHECK(run_fovea(scratch, {"check", "test.toml", "task.fail=construct", "--no-data"}).status == 0);
    CHECK_FALSE(fs::exists(scratch / "runs"));
}

TEST_CASE("the exit status tells bad input from a failure and from a missed requirement") {
    const Scratch scratch;
    const Result refused = run_config(scratch, count + "fail = \"construct\"");
    CHECK(refused.status == 2);
    CHECK(refused.err == "error: test.toml:1: task \"count\": it was told to refuse\n");
    CHECK_FALSE(fs::exists(scratch / "out"));

    const Result failed = run_config(scratch, count + "fail = \"throw\"");
    CHECK(failed.status == 1);
    CHECK(failed.err == contains("error: task \"count\" failed: out of fingers"));

    const std::string gate = count + "[[require]]\nfigure = \"sum\"\n";
    CHECK(run_config(scratch, gate + "min = 11", {"--fresh"}).status == 3);
    CHECK(sum_in(scratch) == 10);
    CHECK(run_config(scratch, gate + "min = 10").status == 0);
}

TEST_CASE("a rerun resumes after a torn last line, and repeats nothing") {
    const Scratch scratch;
    run_config(scratch, count);
    const std::string whole = read(scratch / "out/records.jsonl");
    run_config(scratch, count);
    CHECK(read(scratch / "out/records.jsonl") == whole);

    // The record of 1 is changed to 101, which survives only if that work is not done again.
    std::string torn = whole.substr(0, whole.find("number/3") + 4);
    scratch.write("out/records.jsonl", torn.replace(torn.find("\"record\":1}"), 11, "\"record\":101}"));
    CHECK(run_config(scratch, count).status == 0);
    CHECK(sum_in(scratch) == 110);
}

TEST_CASE("records that are damaged or of a newer format are refused") {
    const Scratch scratch;
    run_config(scratch, count);
    std::string records = read(scratch / "out/records.jsonl");
    scratch.write("out/records.jsonl", std::string(records).replace(records.find("number/2"), 1, "\""));
    CHECK(run_config(scratch, count).err == contains("records.jsonl:3 is damaged"));
    scratch.write("out/records.jsonl", records.replace(records.find(":1"), 2, ":2"));
    CHECK(run_config(scratch, count).err == contains("a newer Fovea"));
}

TEST_CASE("another config is refused, and --fresh removes only what Fovea wrote") {
    const Scratch scratch;
    run_config(scratch, count, {"task.nested={task = {type = \"count\"}}"});
    CHECK(sum_in(scratch, "out/inner") == 6);
    CHECK(sum_in(scratch) == 16);
    scratch.write("out/notes.txt", "mine");

    const Result refused = run_config(scratch, count, {"task.to=2"});
    CHECK(refused.status == 2);
    CHECK(refused.err == contains("task.to was 4 and is now 2"));
    CHECK(sum_in(scratch) == 16);

    CHECK(run_config(scratch, count, {"task.to=2", "task.write=other.txt", "--fresh"}).status == 0);
    CHECK(sum_in(scratch) == 3);
    CHECK(read(scratch / "out/notes.txt") == "mine");
    CHECK_FALSE(fs::exists(scratch / "out/numbers"));
    CHECK_FALSE(fs::exists(scratch / "out/inner"));
}

TEST_CASE("the user's own files are never replaced, and no name leads outside the run") {
    const Scratch scratch;
    scratch.write("config.toml", count);
    CHECK(run_fovea(scratch, {"run", "config.toml", "--out", ".", "--fresh"}).status == 2);
    CHECK(read(scratch / "config.toml") == count);

    run_config(scratch, count, {"task.write=mine.txt"});
    scratch.write("copy/config.toml", read(scratch / "out/config.toml"));
    scratch.write("copy/mine.txt", "mine");
    CHECK(run_fovea(scratch, {"run", "copy/config.toml", "--out", "copy"}).err == contains("Fovea did not write it"));

    fs::remove_all(scratch / "out");
    scratch.write("out/mine.txt", "mine");
    for (int attempt = 0; attempt < 2; ++attempt)
        CHECK(run_config(scratch, count, {"task.write=mine.txt"}).err == contains("Fovea did not write it"));
    CHECK(read(scratch / "out/mine.txt") == "mine");

    fs::create_directory_symlink(scratch.folder(), scratch / "out/link");
    for (const std::string name : {"../escaped", "link/escaped"})
        CHECK(run_config(scratch, count, {"task.write=" + name, "--fresh"}).err == contains("leads outside"));
    CHECK_FALSE(fs::exists(scratch / "escaped"));
}

TEST_CASE("a signal stops a run, a second run cannot share its folder, and the same command finishes it") {
    for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
        const Scratch scratch;
        scratch.write("test.toml", count);
        Program program(scratch, slow_run);
        wait_for_a_record(scratch);
        program.signal(SIGSTOP);
        CHECK(run_fovea(scratch, slow_run).err == contains("another run is writing"));
        program.signal(signal);
        program.signal(SIGCONT);
        CHECK(program.wait().status == (signal == SIGKILL ? 137 : 130));
        if (signal != SIGKILL) CHECK(read_json(scratch / "out/summary.json")["complete"] == false);

        CHECK(run_fovea(scratch, slow_run).status == 0);
        CHECK(sum_in(scratch) == 5050);
    }
}
