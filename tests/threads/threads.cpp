// The tasks that share their work among threads, on models without LibTorch, so that the sanitizers see all of it.
#include "tests/harness/program.hpp"

using namespace harness;
using doctest::Approx;

namespace {

/// Grey photographs of 2.5%, 7.5%, ... 97.5%.
void write_greys(const Scratch& scratch) {
    for (int level = 1; level < 40; level += 2)
        scratch.write("greys/" + std::to_string(100 + level) + ".pgm", "P2 1 1 40 " + std::to_string(level) + '\n');
}

} // namespace

TEST_CASE("searches on four threads give the verdicts that are known in closed form") {
    const Scratch scratch;
    write_greys(scratch);
    const Result result = run_config(scratch, R"(
task = { type = "robustness", batch_size = 5, critical = true, audit = 3, pictures = 2 }
data.path = "greys"
model = { type = "linear", classes = ["normal", "dr"] }
optimizer = { type = "direct-lsr", max_queries = 60 }
perturbation = { type = "lift", strength = 0.1 }
)",
                                     {"--threads", "4"});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    const Csv csv = read_csv(scratch / "out/images.csv");
    REQUIRE(csv.rows.size() == 20);
    // The model's cut is at a half, so a lift of up to 0.1 breaks the four greys that are nearer than that.
    for (std::size_t i = 0; i < csv.rows.size(); ++i)
        CHECK((csv.rows[i].at("verdict") == "broken") == (i >= 8 && i < 12));
}

TEST_CASE("a training on four threads shows the model each photograph once an epoch") {
    const Scratch scratch;
    write_greys(scratch);
    const Result result = run_config(scratch, R"(
task = { type = "train", batch_size = 3, split = [1, 0, 0], checkpoint_seconds = 0 }
data.path = "greys"
model.type = "mean"
augmentation = { type = "lift", strength = 1e-5 }
)",
                                     {"--threads", "4"});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(read_json(scratch / "out/model/config.json")["level"].number() == Approx(0.5).epsilon(1e-4));
}
