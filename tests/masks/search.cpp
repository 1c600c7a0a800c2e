#include "drawings.hpp"

using namespace drawings;
using namespace harness;
using doctest::Approx;

namespace {

/// A grey eye with a white square in its middle, and a white bar near its right edge.
struct Marked : Eyes {
    Marked() {
        write("eyes/a.pgm", drawn({{24, 24, 16, 16}, {20, 58, 24, 3}}, 77));
        write("masks/a.pgm", drawn({{24, 24, 16, 16}, {20, 58, 24, 3}}));
        config += "task.maps = 0\noptimizer.max_queries = 150\n";
    }

    auto search(const std::string& perturbation, double min_dice, Words more = {}) const {
        more.insert(more.end(), {"perturbation=" + perturbation, fmt::format("decision.min_dice={}", min_dice)});
        return run("robustness", more).at(0);
    }
};

} // namespace

TEST_CASE_FIXTURE(Marked, "a segmenter that follows the picture is never broken by geometric, and a blind one is") {
    for (const std::string stage : {"model", "camera"}) {
        CAPTURE(stage);
        const std::string geometric = "{type = 'geometric', strength = 0.2, stage = '" + stage + "'}";
        const auto row = search(geometric, 0.98, {"task.stop=budget"});
        CHECK(row.at("verdict") != "broken");
        CHECK(number(row, "lowest_dice") > 0.99);
        CHECK(search(geometric, 0.85, {"data.masks=masks"}).at("verdict") != "broken");
        CHECK(search(geometric, 0.85, {"model.blind=true"}).at("verdict") == "broken");
    }
}

TEST_CASE_FIXTURE(Marked, "an outside plugin's motion moves the mask, and what leaves the frame does not count") {
    const auto row = search("{type = 'slide'}", 0.99, {"data.masks=masks"});
    CHECK(row.at("verdict") == "robust");
    CHECK(number(row, "worst_dice") == 1);
    // The blind model's square of 16 pixels keeps half of its width.
    CHECK(number(search("{type = 'slide'}", 0.9, {"model.blind=true"}), "worst_dice") == Approx(0.5));
    CHECK(attempt("robustness", {"perturbation={type = 'slide', tells = false}", "decision.min_dice=0.9"}).err ==
          contains("does not say where to"));
}

TEST_CASE_FIXTURE(Marked, "a mask follows a chain across both stages, and what a stop hides does not count") {
    const std::string chain = "{type = 'chain', steps = [{type = 'narrow-field', narrowing = 0.4, offset_x = 0, "
                              "offset_y = 0}, {type = 'flip'}, {type = 'slide'}]}";
    CHECK(number(search(chain, 0.99, {"data.masks=masks"}), "worst_dice") == 1);
}

TEST_CASE_FIXTURE(Marked, "a mask follows a fit that crops a shifted eye anew") {
    write("eyes/a.pgm", drawn({{16, 48, 128, 128, 77}, {40, 80, 24, 40}}, 0, 160, 256));
    const auto row = search("{type = 'slide', pixels = 40, stage = 'camera'}", 0.99, {"model.fit=fundus"});
    CHECK(number(row, "worst_dice") == 1);
}

TEST_CASE_FIXTURE(Marked, "the soft Dice leads to a break where the hard one is flat") {
    // Two pixels of 0.8 vanish at once below 0.6, and an empty mask gains a pixel above it.
    for (const auto& [level, safe, breaking] :
         {std::tuple(204, "[0.9, 1.1]", "[0.74, 1.1]"), std::tuple(102, "[0.9, 1.1]", "[0.9, 1.52]")}) {
        write("eyes/a.pgm", drawn({{30, 30, 1, 2, static_cast<unsigned char>(level)}}));
        const auto light = [](const char* range) {
            return fmt::format("{{type = 'illumination', contrast = 1, brightness = {}}}", range);
        };
        const auto held = search(light(safe), 0.5);
        CHECK(held.at("verdict") == "robust");
        CHECK(number(held, "worst_dice") == 1);
        CHECK(number(held, "worst_margin") < number(held, "clean_margin"));
        const auto lost = search(light(breaking), 0.5);
        CHECK(lost.at("verdict") == "broken");
        CHECK(number(lost, "worst_dice") == 0);
    }
}

TEST_CASE_FIXTURE(Marked, "a mask that fails as taken is wrong, and the report draws the others") {
    write("eyes/b.pgm", drawn({{0, 0, 8, 8}}));
    write("masks/b.pgm", drawn({{0, 4, 8, 8}}));
    search("{type = 'slide'}", 0.6, {"data.masks=masks"});
    const fovea::Value result = summary()["results"].at(0);
    CHECK(result["wrong"] == 1);
    CHECK(result["dice"].number() == Approx(0.75));
    CHECK(result["worst_dice"].number() == Approx(0.75));
    CHECK(std::filesystem::exists(folder() / "out/pictures/0-0-masks.jpg"));
    CHECK(run_config(*this, read(folder() / "out/config.toml")).status == 0);
}

TEST_CASE_FIXTURE(Marked, "predict calls a mask fragile by its own clean mask") {
    config = "data.path = 'eyes'\nmodel.type = 'marker'\ndecision.min_dice = 0.9\nperturbation.type = 'slide'\n";
    CHECK(run("predict").at(0).at("trust") == "steady");
    CHECK(run("predict", {"model.blind=true"}).at(0).at("reason").find("a Dice of 0.500") != std::string::npos);
}
