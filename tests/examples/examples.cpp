#include "kernel/core/host/services.hpp"
#include "kernel/tools/console.hpp"
#include "tests/harness/program.hpp"

#include <fovea/perturbation.hpp>

#include <algorithm>
#include <iostream>

using namespace harness;
using doctest::Approx, fovea::Picture, fovea::Value;

namespace {

const std::array<std::string, 2> names{"cataract", "vignette"};

std::string folder_of(const std::string& name) {
    return build_path("tests/examples/" + name);
}

/// Runs `fovea` with both examples on its search path.
Value summary_of(const Scratch& scratch, std::vector<std::string> arguments) {
    for (const std::string& name : names) arguments.insert(arguments.end(), {"--plugin-dir", folder_of(name)});
    arguments.insert(arguments.end(), {"--out", "out", "--fresh"});
    const Result result = run_fovea(scratch, arguments);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_json(scratch / "out/summary.json");
}

/// The model calls a grey "dr" if its mean is above 0.5, with a margin of ten times the distance from that.
double worst_margin(const std::string& perturbation, double level) {
    const Scratch scratch;
    scratch.write("grey.toml", R"(
task = { type = "robustness", stop = "budget" }
optimizer = { type = "direct-lsr", max_queries = 200 }
model = { type = "linear", classes = ["normal", "dr"] }
data.type = "greys"
)");
    summary_of(scratch, {"run", "grey.toml", "perturbation=" + perturbation, "data.levels=" + std::to_string(level)});
    return std::stod(read_csv(scratch / "out/images.csv").rows.at(0).at("worst_margin"));
}

Picture applied(const std::string& name, const Picture& in, const std::vector<double>& theta) {
    fovea::kernel::Console console(std::cerr, false, true);
    const fovea::kernel::Catalogue catalogue({folder_of(name)});
    const fovea::kernel::Services services(catalogue, console, 1);
    Picture out(in.extent());
    fovea::Perturbation(services.host(), Value::table({{"type", name}})).apply(in, theta, 0, out);
    return out;
}

Picture grey(fovea::Extent extent, float level) {
    Picture picture(extent);
    std::ranges::fill(picture.view().values(), level);
    return picture;
}

} // namespace

TEST_CASE("each example keeps the contract") {
    for (const std::string& name : names) {
        const Result result = run_fovea(Scratch(), {"plugin", "test", folder_of(name) + '/' + name + ".so"});
        CHECK_MESSAGE(result.status == 0, result.out, result.err);
        CHECK(result.out == contains("0 failed, 0 skipped"));
    }
}

TEST_CASE("the vignette leaves its spot alone, and takes the falloff one radius away") {
    // The radius is 5 pixels, and the spot is at (4.5, 10) + 5 (0.1, -0.4).
    const Picture out = applied("vignette", grey({10, 21}, 0.8F), {0.75, -0.4, 0.1});
    CHECK(out.view()(0, 5, 8) == Approx(0.8));
    CHECK(out.view()(1, 0, 8) == Approx(0.2));
    CHECK(out.view()(2, 5, 18) == Approx(0.8 / 25));
}

TEST_CASE("the cataract veils and tints the field, dark spots too, and leaves the black around it") {
    Picture in = grey({20, 20}, 0.4F);
    for (int channel = 0; channel < 3; ++channel) in.view()(channel, 7, 0) = in.view()(channel, 7, 9) = 0;
    const Picture out = applied("cataract", in, {0, 0.5, 0.19});
    CHECK(out.view()(0, 3, 3) == Approx(0.55));
    CHECK(out.view()(1, 3, 3) == Approx(0.55 * std::sqrt(0.9)));
    CHECK(out.view()(2, 3, 3) == Approx(0.55 * 0.81));
    CHECK(out.view()(0, 7, 9) == Approx(0.35));
    CHECK(out.view()(0, 7, 0) == 0);
}

TEST_CASE("the cataract blurs an edge as a Gaussian does, and draws no black in at the rim") {
    Picture in = grey({400, 400}, 0.2F);
    for (int y = 0; y < 400; ++y) std::fill_n(in.view().row(0, y) + 200, 200, 0.8F);
    const Picture out = applied("cataract", in, {1, 0, 0});
    // A sigma of 4 pixels, at 3.5 pixels from the edge.
    CHECK(std::abs(out.view()(0, 200, 203) - (0.2 + 0.3 * std::erfc(-3.5 / 4 / std::sqrt(2)))) < 0.005);
    CHECK(out.view()(0, 0, 399) == Approx(0.8));
}

TEST_CASE("robustness finds the worst case of each, and of both in a chain") {
    // The mean gain on 8 x 8 pixels, with a falloff of 0.75 around the centre.
    double gain = 0;
    for (int y = 0; y < 8; ++y)
        for (int x = 0; x < 8; ++x) gain += std::pow(1 + (std::pow(y - 3.5, 2) + std::pow(x - 3.5, 2)) / 16, -2) / 64;
    const std::string vignette = R"({type = "vignette", strength = 0.75, offset = 0})";
    const std::string cataract = R"({type = "cataract", strength = 0.5})";
    CHECK(worst_margin(vignette, 0.9) == Approx(10 * (0.9 * gain - 0.5)));
    CHECK(worst_margin(cataract, 0.3) == Approx(10 * (0.5 - (0.7 * 0.3 + 0.3 * 0.7))));

    const double darkest = (0.7 * 0.9 + 0.3 * 0.7) * (1 + std::pow(0.7, 0.25) + 0.7) / 3 * gain;
    CHECK(worst_margin(R"({type = "chain", steps = [)" + cataract + ", " + vignette + "]}", 0.9) ==
          Approx(10 * (darkest - 0.5)));
}

TEST_CASE("each changes what a training learns, as an augmentation") {
    const Scratch scratch;
    scratch.write("train.toml", R"(
task = { type = "train", epochs = 1 }
data = { type = "phantom", count = 16, size = 16, diseased = 0 }
model = { type = "ganomaly", size = 16, width = 2, latent = 2 }
)");
    const auto weights_with = [&](const std::string& augmentation) {
        summary_of(scratch, {"run", "train.toml", "augmentation=" + augmentation});
        return read(scratch / "out/model/model.safetensors");
    };
    const std::string plain = weights_with(R"({type = "vignette", strength = 0})");
    CHECK((plain == weights_with("[]")));
    for (const std::string& name : names) CHECK((plain != weights_with("{type = \"" + name + "\"}")));
}

TEST_CASE("the command in the examples' README runs") {
    const std::string chosen = R"(perturbation={type = "cataract", strength = [0.1, 0.3]})";
    CHECK(read(source_path("sdk/examples/README.md")).find(chosen) != std::string::npos);
    const Value summary = summary_of(Scratch(), {"run", source_path("configs/quickstart.toml"), chosen});
    CHECK(summary["results"].size() == 2);
    CHECK(summary["results"].at(1)["perturbation"] == "cataract");
}
