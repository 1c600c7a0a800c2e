#include "imaging/encode.hpp"
#include "io/base64.hpp"
#include "tests/harness/program.hpp"

#include <fovea/dataset.hpp>
#include <fovea/perturbation.hpp>
#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

using namespace harness;
using Keys = std::vector<std::string>;

namespace {

Csv run_into(const Scratch& scratch, const std::string& out, const std::string& config, const Keys& keys = {}) {
    scratch.write(out + ".toml", config);
    Keys command{"run", out + ".toml", "--out", out};
    command.insert(command.end(), keys.begin(), keys.end());
    const Result result = run_fovea(scratch, command);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return exists(scratch / (out + "/images.csv")) ? read_csv(scratch / (out + "/images.csv")) : Csv();
}

} // namespace

TEST_CASE("a row of each perturbation is reproduced from the photograph alone, wherever that lies") {
    const fovea::Picture eye = fovea::Dataset(host(), toml("{ type = 'phantom', size = 48 }")).image(0);
    const std::string model = "seed = 3\nmodel = { type = 'linear', classes = ['normal', 'dr'], slopes = [0, 1000] }\n";
    for (const std::string type :
         {"'camera-colour'", "'colour-jitter'", "'defocus'", "'dust'", "'flip'", "'gaussian-blur'", "'geometric'",
          "'glare'", "'haze'", "'illumination'", "'jpeg'", "'motion-blur'", "'narrow-field'", "'noise'",
          "'small-pupil'", "'uneven-light'", "'chain', steps = [{ type = 'dust' }, { type = 'geometric' }]"}) {
        CAPTURE(type);
        const Scratch scratch;
        scratch.write("photos/dr/eye.png", fovea::imaging::encode_png16(eye));
        scratch.write("elsewhere/copy.png", fovea::imaging::encode_png16(eye));
        const std::string shared = fmt::format("{}perturbation = {{ type = {} }}\n", model, type);
        const auto row =
            run_into(scratch, "found", shared + "task = { type = 'robustness', pictures = 0 }\ndata.path = 'photos'",
                     {"optimizer.max_queries=12"})
                .rows.at(0);
        Keys at;
        const fovea::Value summary = read_json(scratch / "found/summary.json");
        for (const fovea::Parameter& parameter : summary["results"].at(0)["box"].as<fovea::Box>())
            at.push_back(fmt::format("task.at.{}={}", parameter.name, row.at(parameter.name)));
        run_into(scratch, "made", shared + "task.type = 'perturb'\ndata.path = 'elsewhere/copy.png'", at);
        const auto again =
            run_into(scratch, "again", model + "task.type = 'predict'\ndata.path = 'made/images'").rows.at(0);
        // Half a step of 16 bits is 0.008 in the logit.
        CHECK(std::abs(std::stod(again.at("logit_dr")) - std::stod(again.at("logit_normal")) -
                       std::stod(row.at("worst_margin"))) < 0.008);
    }
}

TEST_CASE("a run that drew its patterns from the names goes on that way, and is reviewed that way") {
    const std::string dust = "{ type = 'dust', opacity = 0.5, speck = 30 }";
    const std::string config = R"(
        task = { type = "robustness", stop = "budget", pictures = 0, batch_size = 1 }
        model = { type = "linear", classes = ["normal", "dr"] }
        data = { type = "greys", levels = [0.8, 0.7] }
        perturbation = )" + dust;
    const Scratch scratch;
    run_into(scratch, "old", config);
    // As release 0.1 left it when it was stopped after the first photograph.
    std::string records = read(scratch / "old/records.jsonl");
    records.resize(records.find(R"({"key":"image/00000001")"));
    const std::string mark = R"(,"pattern_from_content":true)";
    scratch.write("old/records.jsonl", records.erase(records.find(mark), mark.size()));

    fovea::Picture grey({8, 8});
    fovea::Picture dusty({8, 8});
    std::ranges::fill(grey.view().values(), 0.7F);
    fovea::Perturbation(host(), toml(dust)).apply(grey, std::array{0.5, 30.0}, fovea::seed_for(0, "1.png"), dusty);
    const std::span values = dusty.view().values();
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    CHECK(std::stod(run_into(scratch, "old", config).rows.at(1).at("worst_margin")) == doctest::Approx(10 * mean - 5));

    run_into(scratch, "review", "task = { type = 'review', run = 'old' }");
    CHECK(read(scratch / "review/review.html").find(fovea::files::base64(fovea::imaging::encode_png8(dusty))) !=
          std::string::npos);
}
