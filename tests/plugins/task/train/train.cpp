#include "tiny.hpp"

#include <csignal>
#include <thread>

using namespace harness;
using doctest::Approx;

TEST_CASE("a run that is killed or interrupted, and resumed, ends with the weights of one left alone") {
    const std::vector<std::string> keys{"task.epochs=40",
                                        "task.schedule=cosine",
                                        "task.checkpoint_seconds=0",
                                        "model.kl_weight=0.3",
                                        R"(augmentation={type = "geometric", probability = 0.5})",
                                        "--threads",
                                        "1"};
    const Scratch alone;
    const std::string expected = weights_after(alone, keys);

    const Scratch scratch;
    std::vector<std::string> command{"run", scratch.write("test.toml", tiny), "--out", "out"};
    command.insert(command.end(), keys.begin(), keys.end());
    for (const auto& [signal, record] : {std::pair{SIGKILL, "epoch/000001"}, std::pair{SIGINT, "epoch/000008"}}) {
        Program program(scratch, command);
        const path records = scratch / "out/records.jsonl";
        while (!exists(records) || read(records).find(record) == std::string::npos)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        program.signal(signal);
        CHECK(program.wait().status == 128 + signal);
    }
    const std::string checkpoint = read(scratch / "out/checkpoint.bin");
    scratch.write("out/checkpoint.bin", checkpoint.substr(0, checkpoint.size() - 1));
    CHECK(run_fovea(scratch, command).err == contains("checkpoint.bin: it is damaged"));
    scratch.write("out/checkpoint.bin", checkpoint);

    CHECK((weights_after(scratch, keys) == expected));
    CHECK(read_json(scratch / "out/summary.json")["epochs"] == read_json(alone / "out/summary.json")["epochs"]);
    CHECK(!exists(scratch / "out/checkpoint.bin"));
}

TEST_CASE("an augmentation changes what is learned, unless its probability is 0") {
    const Scratch scratch;
    const std::string plain = weights_after(scratch);
    CHECK((weights_after(scratch, {R"(augmentation={type = "illumination"})", "--fresh"}) != plain));
    CHECK((weights_after(scratch, {R"(augmentation={type = "illumination", probability = 0})", "--fresh"}) == plain));
}

TEST_CASE("an augmentation at the camera is followed by the fit, which crops a narrowed field to its new rim") {
    const Scratch scratch;
    const auto after = [&](const std::string& keys) {
        return weights_after(scratch, {"augmentation={type = \"narrow-field\", " + keys + '}', "data.size=64",
                                       "model.fit=fundus", "--fresh"});
    };
    const std::string plain = after("probability = 0");
    const std::string at_camera = after("narrowing = 0.3");
    CHECK((after("strength = 0") == plain));
    CHECK((at_camera != plain));
    CHECK((at_camera != after(R"(narrowing = 0.3, stage = "model")")));
}

TEST_CASE("the learning rate rises through the warm-up, then falls along a cosine") {
    const Scratch scratch;
    weights_after(scratch, {"task.epochs=5", "task.batch_size=64", "task.warmup=2", "task.schedule=cosine",
                            "task.learning_rate=1e-3"});
    const fovea::Value epochs = read_json(scratch / "out/summary.json")["epochs"];
    const std::vector expected{0.5, 1.0, 1.0, 0.75, 0.25};
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(1e3 * epochs.at(i)["learning_rate"].number() == Approx(expected[i]));
}

TEST_CASE("the model keeps its fit and its filters") {
    const Scratch scratch;
    weights_after(scratch, {"model.fit=fundus", R"(model.filter={type = "laplacian"})"});
    scratch.write("use.toml", "task.type = \"predict\"\ndata.type = \"phantom\"\nmodel.weights = \"out/model\"");
    CHECK(run_fovea(scratch, {"check", "use.toml"}).out ==
          contains("ganomaly (GANomaly); 16x16, fundus, bilinear, laplacian"));
}

TEST_CASE("a fixed augmentation is dropped only if it is a filter already, and that is said") {
    const Scratch scratch;
    const std::string filter = R"(model.filter={type = "ben-graham", sigma = 1})";
    const std::string plain = weights_after(scratch, {filter});
    CHECK(
        bool(weights_after(scratch, {filter, R"(augmentation={type = "ben-graham", sigma = 4})", "--fresh"}) != plain));
    CHECK(read_json(scratch / "out/model/config.json")["filter"].size() == 2);
    CHECK(
        bool(weights_after(scratch, {filter, R"(augmentation={type = "ben-graham", sigma = 1})", "--fresh"}) == plain));
    CHECK(read(scratch / "out/summary.json").c_str() == contains("is a filter of the model already"));
}

TEST_CASE("a training that cannot work is refused with the reason") {
    const Scratch scratch;
    const auto refused = [&](const std::string& key) {
        const Result result = run_config(scratch, tiny, {key});
        CHECK(result.status == 2);
        CHECK(!exists(scratch / "out"));
        return result.err;
    };
    CHECK(refused("decision={}") == contains("say which are healthy"));
    CHECK(refused("decision.healthy=fine") == contains("the labels are: dr, normal"));
    CHECK(refused("task.split=[0.5, 0.2, 0.1]") == contains("add up to 1"));
    CHECK(refused("task.fold=0") == contains("less than task.folds"));
    CHECK(refused("model.size=225") == contains("can be halved only to 225x225"));
    CHECK(refused(R"(model={type = "linear"})") == contains("offers no training"));
    CHECK(refused(R"(task={type = "predict"})") == contains("has no weights"));
}

TEST_CASE("a training that diverges stops, and leaves no model") {
    const Scratch scratch;
    const Result result = run_config(scratch, tiny, {"task.solver=sgd", "task.learning_rate=1e30"});
    CHECK(result.status == 1);
    CHECK(result.err == contains("diverged"));
    CHECK(!exists(scratch / "out/model"));
}
