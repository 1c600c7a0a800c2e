#include "drawings.hpp"

using namespace drawings;
using namespace harness;
using doctest::Approx;

namespace {

/// The model marks 400 pixels of `a`, of which 300 are among the true 400; in `b` neither mask marks any.
struct TwoEyes : Eyes {
    TwoEyes() {
        write("eyes/a.pgm", drawn({{10, 10, 20, 20}}));
        write("masks/a.pgm", drawn({{10, 15, 20, 20}}));
        write("eyes/b.pgm", drawn({}));
        write("masks/b.pgm", drawn({}));
        config += "data.masks = 'masks'\n";
    }
};

/// A disc of 400 pixels around a cup of 100.
struct DiscAndCup : Eyes {
    DiscAndCup() {
        write("eyes/a.pgm", drawn({{10, 10, 20, 20, 128}, {15, 15, 10, 10}}));
        config += "data.masks = 'masks'\n";
    }

    const Words softmax{"model.slopes=[0,10,20]", "model.biases=[0,-2.5,-10]", "model.classes=[background,rim,cup]"};
    const Words sigmoids{"model.slopes=[10,10]", "model.biases=[-2.5,-7.5]", "model.classes=[disc,cup]"};
};

Words with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

} // namespace

TEST_CASE_FIXTURE(TwoEyes, "Dice is the mean over the photographs, and two empty masks score 1") {
    for (const char* ending : {"model.sigmoid=false", "model.sigmoid=true"}) {
        const auto rows = run("evaluate", {"decision.min_dice=0.8", ending});
        CHECK(number(rows[0], "dice") == Approx(0.75));
        CHECK(number(rows[0], "area") == Approx(400.0 / 4096));
        CHECK(number(rows[1], "dice") == 1);
        CHECK(summary()["dice"].number() == Approx(0.875));
        CHECK(summary()["above_min_dice"] == 0.5);
    }
    // White has the logit 4, and so a probability of 0.982.
    CHECK(number(run("evaluate", {"decision.threshold=0.99"})[0], "dice") == 0);
}

TEST_CASE_FIXTURE(TwoEyes, "Dice has strata and gates") {
    write("eyes.csv", "image,patient,camera\na.pgm,1,old\nb.pgm,2,new\n");
    config = R"(
        data = {type = "table", path = "eyes.csv", images = "eyes", masks = "masks", strata = ["camera"], labelled = false}
        model.type = "marker"
        require = [{figure = "strata.camera.*.dice", min = 0.8}])";
    CHECK(attempt("evaluate").status == 3);
    CHECK(summary()["strata"]["camera"]["old"]["dice"].number() == Approx(0.75));
}

TEST_CASE_FIXTURE(Eyes, "a saved mask lies on the photograph, whatever the fit") {
    write("eyes/a.pgm", drawn({{16, 48, 128, 128, 77}, {40, 80, 24, 40}}, 0, 160, 256));
    write("masks/a.pgm", drawn({{40, 80, 24, 40}}, 0, 160, 256));
    for (const std::string fit : {"stretch", "center-crop", "fundus"}) {
        CAPTURE(fit);
        CHECK(number(run("evaluate", {"model.fit=" + fit, "data.masks=masks"})[0], "dice") > 0.95);
        REQUIRE(run("predict", {"model.fit=" + fit})[0].at("mask") == "masks/a.png");
        write("saved/a.png", read(folder() / "out/masks/a.png"));
        CHECK(number(run("evaluate", {"model.fit=" + fit, "data.masks=saved"})[0], "dice") == 1);
    }
}

TEST_CASE_FIXTURE(DiscAndCup, "channels under a softmax are judged against their numbers") {
    write("masks/a.pgm", drawn({{10, 10, 20, 20, 1}, {15, 15, 10, 5, 2}}));
    const auto row = run("evaluate", softmax)[0];
    CHECK(number(row, "dice_rim") == Approx(600.0 / 650));
    CHECK(number(row, "dice_cup") == Approx(100.0 / 150));
    CHECK(summary()["dice"].number() == Approx((600.0 / 650 + 100.0 / 150) / 2));
    CHECK(summary()["classes"]["cup"]["dice"].number() == Approx(100.0 / 150));
    CHECK(number(run("evaluate", with(softmax, {"decision.select=cup"}))[0], "dice") == Approx(100.0 / 150));
}

TEST_CASE_FIXTURE(DiscAndCup, "structures that overlap need their values, and their sigmoids declared") {
    write("masks/a.pgm", drawn({{10, 10, 20, 20, 128}, {15, 15, 10, 10, 0}}, 255));
    const Words values{"decision.mask_values.disc=[0,128]", "decision.mask_values.cup=0"};
    CHECK(attempt("evaluate", with(sigmoids, values)).err == contains("multi-label"));
    const Words declared = with(sigmoids, {"model.problem=multi-label"});
    CHECK(attempt("evaluate", declared).err == contains("decision.mask_values"));
    const auto row = run("evaluate", with(declared, values))[0];
    CHECK(number(row, "dice") == 1);
    CHECK(row.at("mask") == "masks/a_cup.png;masks/a_disc.png");
}

TEST_CASE_FIXTURE(TwoEyes, "a mask of another size, polarity or number of classes is refused or skipped") {
    const std::vector<std::pair<std::string, std::string>> faults{
        {drawn({}, 0, 32, 32), "is 32x32, but a.pgm is 64x64"},
        {drawn({{10, 15, 20, 20, 0}}, 255), "dark on light"},
        {drawn({{10, 10, 20, 20, 128}, {15, 15, 5, 5}}), "the values 0, 128, 255, but the model marks one structure"}};
    for (const auto& fault : faults) {
        write("masks/a.pgm", fault.first);
        CHECK(attempt("evaluate").err == contains(fault.second));
        CHECK(run("evaluate", {"data.on_error=skip"}).size() == 1);
        CHECK(summary()["skipped"].at(0)["image"] == "a.pgm");
    }
    write("masks/a.pgm", faults[1].first);
    write("masks/b.pgm", drawn({}, 255));
    CHECK(number(run("evaluate", {"decision.mask_values.mask=0"})[0], "dice") == Approx(0.75));
    CHECK(attempt("evaluate", {"decision.mask_values.mask=1"}).err == contains("does not list: 0, 255"));
}

TEST_CASE_FIXTURE(TwoEyes, "keys that do not suit a mask are refused") {
    CHECK(attempt("predict", {"model.classes=[disc,cup]"}).err ==
          contains("2 names, but the model's mask has 1 channel"));
    CHECK(attempt("predict", {"decision.healthy=mask"}).err == contains("about classes"));
    CHECK(attempt("predict", {"decision.max_change=1"}).err == contains("gives a number"));
    CHECK(attempt("predict", {"model.filter.type=flip"}).err == contains("moves the picture"));
    CHECK(attempt("robustness", {"perturbation.type=flip"}).err == contains("set decision.min_dice"));
    config = "data.path = 'eyes'\nmodel.type = 'linear'\n";
    CHECK(attempt("predict", {"model.output=mask"}).err == contains("no mask of 8x8 pixels"));
    CHECK(attempt("predict", {"decision.min_dice=0.5"}).err == contains("gives a mask"));
}

TEST_CASE_FIXTURE(TwoEyes, "a run resumes, but not under another mask") {
    run("evaluate");
    CHECK(run_config(*this, config, {"task.type=evaluate"}).status == 0);
    write("masks/a.pgm", drawn({{10, 10, 20, 20}}));
    CHECK(run_config(*this, config, {"task.type=evaluate"}).err == contains("the mask of a.pgm has changed"));
}
