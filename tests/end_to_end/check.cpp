#include "tests/harness/program.hpp"

using namespace harness;

namespace {

Result check(const Scratch& scratch, std::vector<std::string> keys = {}) {
    scratch.write("test.toml", R"(task.type = "predict"
                                  data.path = "eyes"
                                  model = { type = "linear", classes = ["normal", "dr"] })");
    keys.insert(keys.begin(), {"check", "test.toml"});
    return run_fovea(scratch, keys);
}

std::string grey(char level) {
    return "P6 2 2 255\n" + std::string(12, level);
}

} // namespace

TEST_CASE("check counts the classes, finds duplicates, and says how long the run will take") {
    const Scratch scratch;
    scratch.write("eyes/dr/a.ppm", grey('a'));
    scratch.write("eyes/dr/b.ppm", grey('b'));
    scratch.write("eyes/normal/c.ppm", grey('a'));
    const Result result = check(scratch);
    CHECK(result.status == 0);
    CHECK(result.out == contains("3 images; labels: dr 2, normal 1"));
    CHECK(result.out == contains("time: about "));
    CHECK(result.err == contains("dr/a.ppm = normal/c.ppm (with another label)"));

    const Result search =
        check(scratch, {"task.type=robustness", "perturbation.type=illumination", "optimizer.max_queries=500"});
    CHECK(search.out == contains("if every search spent its budget"));
}

TEST_CASE("check reports all the unreadable files together") {
    const Scratch scratch;
    scratch.write("eyes/good.ppm", grey('a'));
    scratch.write("eyes/empty.png", "");
    scratch.write("eyes/torn.ppm", grey('b').substr(0, 15));
    const Result stopped = check(scratch);
    CHECK(stopped.status == 2);
    for (const char* part : {"2 of 3 images cannot be used", "empty.png", "torn.ppm"})
        CHECK(stopped.err == contains(part));

    const Result skipped = check(scratch, {"data.on_error=skip"});
    CHECK(skipped.status == 0);
    CHECK(skipped.out == contains("readable: 1 of 3 images\nto be skipped: 2"));
}

TEST_CASE("check finds an image or a patient on both sides of a split") {
    const Scratch scratch;
    for (const char* name : {"1_a", "2_a"}) scratch.write(std::string("eyes/") + name + ".ppm", grey('a'));
    scratch.write("eyes/1_b.ppm", grey('b'));
    scratch.write("eyes/3_c.ppm", grey('c'));
    scratch.write("trained/split.json",
                  R"({"format": 1, "parts": {"train": ["1_a.ppm"], "test": ["1_b.ppm", "2_a.ppm", "3_c.ppm"]}})");
    const Result result = check(scratch, {"data.pattern={group}_*", "data.split={run = 'trained', part = 'test'}"});
    CHECK(result.err == contains("trained on the patients of 1 of these images (of 3 in all), such as 1_b.ppm"));
    CHECK(result.err == contains("trained on 1 of these images (of 3 in all), such as 2_a.ppm"));
}

TEST_CASE("check gives a training's split and its time") {
    const Scratch scratch;
    const Result result = check(scratch, {"task.type=train", "task.split=[0.5, 0.25, 0.25]", "decision.healthy=normal",
                                          "data={type = 'phantom', count = 40, size = 32}",
                                          "model={type = 'ganomaly', size = 32, width = 4}"});
    CHECK(result.out == contains("split: train 20, validation 10, test 10"));
    CHECK(result.out == contains("time: about "));
}
