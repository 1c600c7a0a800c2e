#include "tests/harness/program.hpp"

using namespace harness;
using Keys = std::vector<std::string>;

namespace {

/// A square photograph, and then a wide one, for a model that does not say how they are fitted.
struct TwoShapes : Scratch {
    TwoShapes() {
        write("photos/a.pgm", "P2\n1 1\n100\n80\n");
        write("photos/b.pgm", "P2\n3 1\n100\n10 70 10\n");
        write("test.toml", R"(
            task = { type = "predict" }
            data.path = "photos"
            model = { type = "linear", classes = ["normal", "dr"] })");
    }

    Result fovea(const std::string& verb, Keys keys) const {
        keys.insert(keys.begin(), {verb, "test.toml"});
        if (verb == "run") keys.insert(keys.end(), {"--out", "out"});
        return run_fovea(*this, keys);
    }

    void check_refused(const Keys& keys, const std::string& advice) const {
        std::filesystem::remove_all(folder() / "out");
        // The second run resumes the first.
        for (const char* verb : {"check", "run", "run"}) {
            const Result result = fovea(verb, keys);
            CHECK(result.status == 2);
            CHECK(result.err == contains(advice));
        }
    }
};

} // namespace

TEST_CASE_FIXTURE(TwoShapes, "a photograph is not stretched unless the fit says so") {
    check_refused({}, "b.pgm is 3x1");
    for (const char* task : {"task.type=robustness", "task.type=perturb"})
        check_refused({task, "perturbation.type=lift"}, "set model.fit");
    check_refused({"model.fit=stretch", "quality={type = 'linear', classes = ['ungradable', 'gradable']}"},
                  "set quality.fit");

    REQUIRE(fovea("run", {"model.fit=center-crop", "model.interpolation=nearest", "--fresh"}).status == 0);
    CHECK(std::stod(read_csv(folder() / "out/images.csv").rows.at(1).at("logit_dr")) == doctest::Approx(7));
}

TEST_CASE_FIXTURE(TwoShapes, "photographs of the model's own shape need no fit") {
    CHECK(fovea("run", {"data.path=photos/a.pgm"}).status == 0);
    CHECK(fovea("run", {"data.path=photos/b.pgm", "model.size=[2, 6]", "--fresh"}).status == 0);
}

TEST_CASE_FIXTURE(TwoShapes, "a run that release 0.1 began goes on stretching") {
    REQUIRE(fovea("run", {}).status == 2);
    std::string records = read(folder() / "out/records.jsonl");
    const std::size_t mark = records.find(R"({"key":"checked_preprocessing")");
    write("out/records.jsonl", records.erase(mark, records.find('\n', mark) + 1 - mark));
    REQUIRE(fovea("run", {}).status == 0);
    CHECK(read_csv(folder() / "out/images.csv").rows.size() == 2);
}

TEST_CASE_FIXTURE(TwoShapes, "a mean and std for pixels in 0..255 are refused, with those for 0..1") {
    check_refused({"model.fit=stretch", "model.mean=102", "model.std=51"},
                  "set model.mean = [0.4] and model.std = [0.2]");
}

TEST_CASE("a camera fault acts at full size where the fit makes another picture of a reduced copy") {
    // The nearest pixels are all on the stripes of 0.8, which a reduced copy blends with the black ones.
    std::string stripes = "P5 800 800 255\n";
    for (int pair = 0; pair < 400 * 800; ++pair) stripes += {static_cast<char>(204), 0};
    const Scratch scratch;
    scratch.write("stripes.pgm", stripes);
    const Result result = run_config(scratch, R"(
        task = { type = "robustness", pictures = 0 }
        data.path = "stripes.pgm"
        model = { type = "linear", classes = ["normal", "dr"], interpolation = "nearest" }
        perturbation = { type = "illumination", strength = 0, brightness = 0.75, stage = "camera" })");
    REQUIRE_MESSAGE(result.status == 0, result.err);
    const auto row = read_csv(scratch / "out/images.csv").rows.at(0);
    CHECK(std::stod(row.at("clean_margin")) == doctest::Approx(8 - 5));
    CHECK(std::stod(row.at("worst_margin")) == doctest::Approx(8 * 0.75 - 5));
}
