#include "imaging/decoders.hpp"
#include "tests/harness/program.hpp"

#include <cstring>

using namespace harness;
using doctest::Approx;

namespace {

const std::string config = R"(
task.type = "explain"
data = { path = "eyes", masks = "masks" }
model.type = "redness"
explainer.type = "model-map"
)";

/// A red picture of 4 x 4 pixels, where a digit d is the level 25 d, off centre in a black frame of 9 x 4.
std::string framed(std::string_view digits) {
    std::string bytes = "P6 9 4 255\n";
    for (std::size_t y = 0; y < 4; ++y)
        for (const char digit : "0" + std::string(digits.substr(4 * y, 4)) + "0000")
            bytes += {static_cast<char>(25 * (digit - '0')), 0, 0};
    return bytes;
}

/// The corners are unlit. In a, lesions at 9 and 3 stand among others at 5, 3, and eight times 2; b has no lesion.
void write_eyes(const Scratch& scratch) {
    scratch.write("eyes/a.ppm", framed("0220293225320220"));
    scratch.write("masks/a.ppm", framed("1000011000000000"));
    scratch.write("eyes/b.ppm", framed("0440444444440440"));
    scratch.write("masks/b.ppm", framed("0000000000000000"));
    scratch.write("eyes/unmarked.ppm", framed("0990999999990990"));
}

std::array<float, 16> map_in(const path& file) {
    const std::string bytes = read(file);
    REQUIRE(bytes.size() == 128 + 64);
    CHECK(bytes.starts_with(std::string("\x93NUMPY\x01\0v\0", 10) +
                            "{'descr': '<f4', 'fortran_order': False, 'shape': (4, 4), }"));
    std::array<float, 16> map{};
    std::memcpy(map.data(), &bytes[128], sizeof(map));
    return map;
}

} // namespace

TEST_CASE("pixel AUC counts the lit pixels, with each mask cropped as its photograph is") {
    const Scratch scratch;
    write_eyes(scratch);
    REQUIRE(run_config(scratch, config).status == 0);
    const fovea::Value result = read_json(scratch / "out/summary.json")["results"].at(0);
    CHECK(result["masks"] == 2);
    CHECK(result["mean_pixel_auc"].number() == Approx((10 + 8.5) / (2 * 10)));
    CHECK(result["pixel_auc"].number() == Approx((22 + 8.5) / (2 * 22)));
    CHECK(read_csv(scratch / "out/images.csv").rows.at(0).at("pixel_auc") == "0.925");
}

TEST_CASE("a mask on white gives the same pixel AUC, and one that covers the retina is warned of") {
    const Scratch scratch;
    write_eyes(scratch);
    for (const char* name : {"masks/a.ppm", "masks/b.ppm"}) {
        std::string bytes = read(scratch / name);
        for (char& sample : std::span(bytes).subspan(11)) sample = static_cast<char>(~sample);
        scratch.write(name, bytes);
    }
    REQUIRE(run_config(scratch, config).status == 0);
    CHECK(read_json(scratch / "out/summary.json")["results"].at(0)["pixel_auc"].number() ==
          Approx((22 + 8.5) / (2 * 22)));

    scratch.write("masks/b.ppm", read(scratch / "eyes/b.ppm"));
    CHECK(run_config(scratch, config, {"--fresh"}).err == contains("mark nearly all of the retina"));
}

TEST_CASE("the map is saved as it is, and drawn only where it passes the model's scale") {
    const Scratch scratch;
    write_eyes(scratch);
    REQUIRE(run_config(scratch, config).status == 0);
    CHECK(map_in(scratch / "out/maps/model-map/a.ppm.npy")[5] == Approx(225 / 255.0));
    const fovea::Picture overlay = fovea::imaging::Decoders(harness::host())
                                       .decode(read(scratch / "out/maps/model-map/a.ppm.overlay.png"), "", {})
                                       .picture;
    for (std::size_t i = 0; i < 16; ++i) CHECK((overlay.view().plane(2)[i] > 0) == (i == 5));
}

TEST_CASE("a percentile keeps only what lies above it") {
    const Scratch scratch;
    write_eyes(scratch);
    REQUIRE(run_config(scratch, config, {R"(explainer={percentile = 90, name = "top"})"}).status == 0);
    const std::array map = map_in(scratch / "out/maps/top/a.ppm.npy");
    for (std::size_t i = 0; i < 16; ++i) CHECK((map.at(i) > 0) == (i == 5 || i == 9));
}

TEST_CASE("what cannot be explained is refused with the reason") {
    const Scratch scratch;
    write_eyes(scratch);
    CHECK(run_config(scratch, config, {"model.type=linear"}).err == contains("model \"linear\" makes none"));
    CHECK(run_config(scratch, config, {"task.class=dr"}).err == contains("it gives only a score"));
    CHECK(run_config(scratch, config, {"explainer=[{}, {}]"}).err == contains("a different `name`"));
    CHECK(!exists(scratch / "out"));
    scratch.write("masks/a.ppm", "P6 1 1 255\nabc");
    CHECK(run_config(scratch, config).err == contains("is 1x1, but a.ppm is 9x4"));
}
