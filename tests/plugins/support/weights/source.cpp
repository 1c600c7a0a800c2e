#include "weights/source.hpp"

#include "tests/harness/harness.hpp"

using namespace fovea::weights;
using namespace harness;

namespace {

std::string chosen(const std::vector<std::string>& names) {
    const Scratch scratch;
    for (const std::string& name : names) scratch.write(name, "x");
    return locate(host(), scratch.folder(), {".safetensors", ".pth", ".bin"}).file.filename();
}

} // namespace

TEST_CASE("a file is taken whatever its name, with the config beside it") {
    const Scratch scratch;
    const path file = scratch.write("epoch-9", "x");
    const Source source = locate(host(), file, {".pth"});
    CHECK(source.file == file);
    CHECK(source.folder == scratch.folder());
}

TEST_CASE("a folder stands for its one obvious weights file") {
    CHECK(chosen({"best.PTH", "._best.PTH", "notes.txt"}) == "best.PTH");
    CHECK(chosen({"best.pth", "best.safetensors"}) == "best.safetensors");
    CHECK(chosen({"optimizer.bin", "pytorch_model.bin", "training_args.bin"}) == "pytorch_model.bin");
    CHECK(chosen({"optimizer.pth", "rng_state_0.pth", "scheduler.pth", "pytorch_model.bin"}) == "pytorch_model.bin");
    CHECK(chosen({"a.safetensors", "b.safetensors", "model.safetensors.index.json"}) == "model.safetensors.index.json");
}

TEST_CASE("a folder with several checkpoints, or none, is refused") {
    CHECK(refusal([] { chosen({"best.pth", "last.pth"}); }) == contains("several weights files: best.pth, last.pth"));
    CHECK(refusal([] { chosen({"notes.txt"}); }) == contains("ends in .safetensors, .pth, .bin"));
    CHECK(refusal([] { locate(host(), "absent/model.pth", {".pth"}); }) == "absent/model.pth does not exist");
}
