// Searches that explore in a model's coarse arithmetic. The fixture's estimates are half a logit too low.
#include "tests/harness/program.hpp"

#include <fovea/dataset.hpp>
#include <fovea/model.hpp>
#include <fovea/perturbation.hpp>

using namespace harness;

namespace {

constexpr const char* explored_eyes = R"(
    task = { type = "robustness", pictures = 0 }
    data = { type = "phantom", count = 4, size = 24, diseased = 1 }
    model = { type = "spots", bias = 30, drift = -0.5, noise = 0.01 }
    perturbation = { type = "illumination" })";

std::string arithmetic_in(const Scratch& scratch) {
    return read_json(scratch / "out/summary.json")["arithmetic"].text();
}

} // namespace

TEST_CASE("every margin that an exploring search reports is float32's, and its bound is widened") {
    const Scratch scratch;
    REQUIRE(run_config(scratch, explored_eyes).status == 0);
    CHECK(arithmetic_in(scratch) == "int8");
    const fovea::Dataset eyes(host(), toml("{ type = 'phantom', count = 4, size = 24, diseased = 1 }"));
    const fovea::Model model(host(), toml("{ type = 'spots', bias = 30 }"));
    const fovea::Perturbation illumination(host(), toml("{ type = 'illumination' }"));
    for (std::size_t i = 0; const auto& row : read_csv(scratch / "out/images.csv").rows) {
        const fovea::Picture eye = eyes.image(i++);
        fovea::Picture worst(eye.extent());
        illumination.apply(eye, std::vector{std::stod(row.at("brightness")), std::stod(row.at("contrast"))}, 0, worst);
        float logit = 0;
        model.forward({worst.view().data, 1, 24, 24}, {&logit, 1});
        CHECK(row.at("verdict") == "robust");
        CHECK(std::stod(row.at("worst_margin")) == doctest::Approx(logit).epsilon(1e-5));
        CHECK(std::stod(row.at("lower_bound")) < logit - 4 * 0.45);
    }
}

TEST_CASE("an exploring search does not depend on the batches") {
    const Scratch whole;
    const Scratch single;
    REQUIRE(run_config(whole, explored_eyes).status == 0);
    REQUIRE(run_config(single, explored_eyes, {"task.batch_size=1"}).status == 0);
    CHECK(read(whole / "out/images.csv") == read(single / "out/images.csv"));
}

TEST_CASE("float32, a spent budget and an optimizer that needs exact values use no estimate") {
    const auto table = [](std::vector<std::string> keys, bool has_estimates) {
        const Scratch scratch;
        if (!has_estimates) keys.insert(keys.end(), {"model.drift=0", "model.noise=0"});
        REQUIRE(run_config(scratch, explored_eyes, keys).status == 0);
        return read(scratch / "out/images.csv");
    };
    CHECK(table({}, true) != table({}, false));
    for (const std::vector<std::string>& keys : {std::vector<std::string>{"model.arithmetic=float32"},
                                                 {"task.stop=budget", "optimizer={ max_queries = 40 }"},
                                                 {"optimizer={ type = 'direct-lsr' }"}})
        CHECK(table(keys, true) == table(keys, false));
}

TEST_CASE("a run is resumed in the arithmetic that it began in, whatever is quickest there") {
    const std::vector<std::string> without{"SPOTS_WITHOUT_INT8=1"};
    for (const bool began_in_int8 : {true, false}) {
        const Scratch scratch;
        scratch.write("test.toml", explored_eyes);
        const auto run = [&](bool int8) {
            REQUIRE(
                run_fovea(scratch, {"run", "test.toml", "--out", "out"}, int8 ? decltype(without){} : without).status ==
                0);
            return read(scratch / "out/images.csv");
        };
        const std::string whole = run(began_in_int8);
        const std::string records = read(scratch / "out/records.jsonl");
        scratch.write("out/records.jsonl", records.substr(0, records.find('\n', records.find("\"image/")) + 1));
        std::filesystem::remove(scratch / "out/summary.json");
        CHECK(run(!began_in_int8) == whole);
        CHECK(arithmetic_in(scratch) == (began_in_int8 ? "int8" : "float32"));
    }
}

TEST_CASE("an arithmetic that the model lacks is refused") {
    const Scratch scratch;
    const Result result = run_config(scratch, explored_eyes, {"model.arithmetic=bfloat16"});
    CHECK(result.status == 2);
    CHECK(result.err == contains("cannot work in bfloat16"));
}
