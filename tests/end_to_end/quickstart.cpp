// The real photograph and the real network, as a new user meets them.
#include "tests/harness/program.hpp"

#include <algorithm>

using namespace harness;
namespace fs = std::filesystem;

namespace {

const std::string quickstart = source_path("configs/quickstart.toml");
const std::string photograph = source_path("configs/quickstart/images/normal/retina.jpg");
const std::string model = "[model]\nweights = \"" + source_path("configs/quickstart/classifier").string() + "\"\n";

} // namespace

TEST_CASE("the quick start runs, and each break in it reproduces through perturb and predict") {
    const Scratch scratch;
    const Result result = run_fovea(scratch, {"run", quickstart});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(result.out == contains("The report is in runs/quickstart/report.html\nTo test your own model"));

    const Csv csv = read_csv(scratch / "runs/quickstart/images.csv");
    CHECK(csv.rows.size() == 12);
    int breaks = 0;
    for (const auto& row : csv.rows) {
        CHECK(row.at("predicted") == "normal");
        if (row.at("verdict") != "broken" || row.at("queries") == "0") continue;
        ++breaks;
        std::vector<std::string> keys{"data.path=" + photograph, "perturbation.type=" + row.at("perturbation"),
                                      "perturbation.strength=" + row.at("strength"), "--fresh"};
        for (auto name = std::ranges::find(csv.header, "queries") + 1; name != csv.header.end(); ++name)
            if (!row.at(*name).empty()) keys.push_back("task.at." + *name + '=' + row.at(*name));
        REQUIRE(run_config(scratch, "task.type = \"perturb\"\n" + model, keys).status == 0);
        fs::rename(scratch / "out/images/retina.png", scratch / "worst.png");

        REQUIRE(run_config(scratch, "task.type = \"predict\"\ndata.path = \"worst.png\"\n" + model,
                           {"--fresh", "model.fit=stretch"})
                    .status == 0);
        const auto again = read_csv(scratch / "out/images.csv").rows.at(0);
        CHECK(again.at("predicted") == row.at("worst_prediction"));
        const double margin =
            std::stod(again.at("logit_normal")) - std::stod(again.at("logit_" + again.at("predicted")));
        CHECK(std::abs(margin - std::stod(row.at("worst_margin"))) < 2e-3);
    }
    CHECK(breaks > 0);
}

TEST_CASE("a missing file or a truncated image gives one message and exit 2") {
    const Scratch scratch;
    scratch.write("torn/normal/eye.jpg", read(photograph).substr(0, 100'000));
    for (const auto& [key, part] :
         {std::pair{"data.path=torn", "eye.jpg"}, {"data.path=absent", "absent"}, {"model.weights=absent", "absent"}}) {
        const Result result = run_fovea(scratch, {"run", quickstart, key, "--quiet"});
        CHECK(result.status == 2);
        CHECK(result.err == contains(part));
        CHECK(std::string(result.err.c_str()).rfind("error: ") == 0);
    }
}

TEST_CASE("perturb keeps each image's size and name, refuses a point outside the box, and notices a changed image") {
    const Scratch scratch;
    const std::string pixels = "P6 3 2 255\n" + std::string(18, 'd');
    scratch.write("eyes/a.ppm", pixels);
    scratch.write("eyes/a.png", pixels);
    scratch.write("eyes/b.ppm", pixels);
    const std::string config = "task.type = \"perturb\"\ndata.path = \"eyes\"\nperturbation.type = \"illumination\"";
    REQUIRE(run_config(scratch, config, {"task.at.brightness=1.1000001"}).status == 0);
    for (const std::string name : {"a.png", "a.ppm.png", "b.png"}) // the header's width, height and bit depth
        CHECK(read(scratch / "out/images" / name).substr(16, 9) == std::string("\0\0\0\3\0\0\0\2\x10", 9));

    CHECK(run_config(scratch, config, {"task.at.brightness=1.2"}).err == contains("outside its range of 0.9 to 1.1"));
    CHECK(run_config(scratch, config, {"task.at.rotation=1"}).err ==
          contains("its parameters are: brightness, contrast"));
    CHECK(run_fovea(scratch, {"check", "test.toml", "perturbation.type=motion-blur", "task.at.angle=-103"}).status ==
          0);
    scratch.write("eyes/b.ppm", "P6 3 2 255\n" + std::string(18, 'e'));
    CHECK(run_config(scratch, config, {"task.at.brightness=1.1000001"}).err == contains("the image b.ppm has changed"));
    scratch.write("eyes/c.ppm", pixels);
    CHECK(run_config(scratch, config, {"task.at.brightness=1.1000001"}).err == contains("(3 then, 4 now)"));
}
