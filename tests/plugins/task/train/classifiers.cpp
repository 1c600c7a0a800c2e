#include "tests/harness/program.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <thread>

using namespace harness;
using doctest::Approx;
using fovea::Value;
using Keys = std::vector<std::string>;

namespace {

const std::string classifier = R"(
task = { type = "train", epochs = 2, batch_size = 8, learning_rate = 1e-2 }
data = { type = "phantom", count = 40, size = 32 }
model = { type = "resnet", depth = 10, width = 4, stem = 4, size = 32 }
)";
const std::string vit = R"(model={type = "vit", depth = 1, width = 16, heads = 2, patch = 8, size = 32})";
const std::string shake = R"(augmentation={type = "geometric", strength = 0.3})";

std::string script(const std::string& name) {
    return "model={weights = \"" + source_path("tests/plugins/model/scripts/" + name + ".pt").string() +
           "\", size = 32, mean = 0.5, std = 0.2}";
}

/// Trains into "out", and returns the summary.
Value train(const Scratch& scratch, Keys keys) {
    keys.insert(keys.end(), {"--fresh", "--threads", "1"});
    const Result result = run_config(scratch, classifier, keys);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return read_json(scratch / "out/summary.json");
}

/// What the task "evaluate" makes of the validation part.
Value evaluate(const Scratch& scratch) {
    scratch.write("evaluate.toml", R"(task.type = "evaluate"
model.weights = "out/model"
data = { type = "phantom", count = 40, size = 32, split = { run = "out", part = "validation" } })");
    const Result result = run_fovea(scratch, {"run", "evaluate.toml", "--out", "evaluated", "--fresh"});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    CHECK(result.err != contains("was trained on"));
    return read_json(scratch / "evaluated/summary.json");
}

/// The cross-entropy of that evaluation's images.
double evaluated_loss(const Scratch& scratch) {
    const Csv csv = read_csv(scratch / "evaluated/images.csv");
    double loss = 0;
    for (const auto& row : csv.rows) loss -= std::log(std::stod(row.at("p_" + row.at("label")))) / csv.rows.size();
    return loss;
}

double training_loss(const Value& summary, std::size_t epoch) {
    return summary["epochs"].at(epoch)["losses"]["loss"].number();
}

} // namespace

TEST_CASE("each kind of classifier learns, and what it writes gives its validation figures again") {
    for (const std::string& model : {std::string("model.depth=10"), vit, script("learner")}) {
        CAPTURE(model);
        const Scratch scratch;
        const Value summary = train(scratch, {model, "task.epochs=12", R"(augmentation={type = "laplacian"})"});
        CHECK(training_loss(summary, 11) < training_loss(summary, 0));
        CHECK(read_json(scratch / "out/model/config.json")["filter"].at(0)["type"] == "laplacian");
        const Value evaluated = evaluate(scratch);
        for (const char* key : {"accuracy", "f1_weighted", "mcc", "auc"})
            CHECK(summary["validation"][key].number() == Approx(evaluated[key].number()));
        CHECK(summary["validation"]["loss"].number() == Approx(evaluated_loss(scratch)).epsilon(1e-4));
        for (const std::string& source : evaluated["sources"].keys())
            CHECK(summary["epochs"].at(11)["validation"]["sources"][source]["accuracy"].number() ==
                  Approx(evaluated["sources"][source]["accuracy"].number()));
        CHECK(evaluated["sources"].size() > 1);
    }
}

TEST_CASE("the usual slips after a training are pointed out") {
    const Scratch scratch;
    train(scratch, {"model.classes=[normal, dr]"});
    CHECK(read_json(scratch / "out/model/config.json")["classes"] == Value::list({"normal", "dr"}));
    evaluate(scratch);
    const auto said = [&](const std::string& key) {
        return run_fovea(scratch, {"run", "evaluate.toml", "--fresh", key}).err;
    };
    CHECK(said("data.split.part=train") == contains("the model was trained on"));
    CHECK(said("model.weights=out") == contains("did you mean"));
    CHECK(said("model.classes=[normal,") == contains("single quotes"));
}

TEST_CASE("a head is kept for its own classes, and made anew for others") {
    const Scratch scratch;
    const double learned = train(scratch, {vit, "task.epochs=12"})["validation"]["loss"].number();
    std::filesystem::rename(scratch / "out/model", scratch / "first");
    const Keys again{"model={weights = \"first\"}", "task.learning_rate=0"};
    CHECK(train(scratch, again)["validation"]["loss"].number() == Approx(learned));
    const Value renamed = train(scratch, {again[0], again[1], "data.label_map.dr=ill"});
    CHECK(renamed["validation"]["loss"].number() == Approx(std::log(2)).epsilon(0.05));
    CHECK(read_json(scratch / "out/model/config.json")["classes"] == Value::list({"ill", "normal"}));
}

TEST_CASE("two accumulated batches make the step of one twice as large") {
    const Scratch scratch;
    const auto loss = [&](const char* batch, const char* accumulation) {
        return train(scratch, {vit, "task.split=[0.8, 0.2, 0]", "task.solver=sgd", "task.warmup=1", batch,
                               accumulation})["validation"]["loss"]
            .number();
    };
    const double whole = loss("task.batch_size=8", "task.accumulation=1");
    CHECK(loss("task.batch_size=4", "task.accumulation=2") == Approx(whole).epsilon(1e-6));
    CHECK(loss("task.batch_size=4", "task.accumulation=1") != Approx(whole).epsilon(1e-6));
}

TEST_CASE("balanced class weights give a model that cannot see no reason to prefer the commoner class") {
    const Scratch scratch;
    const auto chance_of_dr = [&](const std::string& weights) {
        train(scratch, {vit, "model.std=1e9", "data.diseased=0.25", "task.split=[1, 0, 0]", "task.batch_size=40",
                        "task.epochs=120", "task.schedule=cosine", weights});
        scratch.write("p.toml", "task.type = \"predict\"\nmodel.weights = \"out/model\"\ndata.type = \"phantom\"");
        REQUIRE(run_fovea(scratch, {"run", "p.toml", "--out", "p", "--fresh"}).status == 0);
        return std::stod(read_csv(scratch / "p/images.csv").rows.at(0).at("p_dr"));
    };
    CHECK(chance_of_dr("task.class_weights=balanced") == Approx(0.5).epsilon(0.01));
    CHECK(chance_of_dr("task.class_weights.dr=9") == Approx(0.75).epsilon(0.01));
}

TEST_CASE("the worst of several draws costs a fixed model more than a single draw") {
    const Scratch scratch;
    train(scratch, {vit, "task.epochs=12"});
    std::filesystem::rename(scratch / "out/model", scratch / "first");
    double before = 0;
    for (const char* draws : {"task.worst_of=1", "task.worst_of=2", "task.worst_of=6"}) {
        const Value summary = train(scratch, {"model={weights = \"first\"}", "task.learning_rate=0", shake, draws});
        CHECK(training_loss(summary, 0) > before);
        before = training_loss(summary, 0);
    }
}

TEST_CASE("patience stops the training and keeps the best epoch, across a kill too") {
    Keys keys{"task.epochs=500",     "task.patience=12",          "task.worst_of=2",
              "task.accumulation=2", "task.checkpoint_seconds=0", shake};
    const Scratch alone;
    const Value summary = train(alone, keys);
    std::vector<double> losses;
    for (const Value& epoch : summary["epochs"].items()) losses.push_back(epoch["validation"]["loss"].number());
    const auto best = std::ranges::min_element(losses);
    CHECK(summary["kept_epoch"] == best - losses.begin() + 1);
    CHECK(losses.end() - best == 13);
    evaluate(alone);
    CHECK(evaluated_loss(alone) == Approx(*best).epsilon(1e-4));

    const Scratch scratch;
    keys.insert(keys.begin(), {"run", scratch.write("test.toml", classifier), "--out", "out", "--threads", "1"});
    Program program(scratch, keys);
    const path records = scratch / "out/records.jsonl";
    while (!exists(records) || read(records).find("epoch/000002") == std::string::npos)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    program.signal(SIGKILL);
    CHECK(program.wait().status == 128 + SIGKILL);
    REQUIRE(run_fovea(scratch, keys).status == 0);
    CHECK((read(scratch / "out/model/model.safetensors") == read(alone / "out/model/model.safetensors")));
}

TEST_CASE("a classifier that cannot be trained as asked is refused before any work") {
    const Scratch scratch;
    const auto refused = [&](const std::string& key) {
        const Result result = run_config(scratch, classifier, {key});
        CHECK(result.status == 2);
        CHECK(!exists(scratch / "out"));
        return result.err;
    };
    CHECK(refused(script("traced")) == contains("was traced"));
    CHECK(refused(script("plain")) == contains("no parameters to train"));
    CHECK(refused("model.depth=11") == contains("no ResNet-11"));
    CHECK(refused("model.trainable_blocks=1") == contains("learned nothing"));
    CHECK(refused("model.weights=" + source_path("configs/quickstart/model").string()) == contains("their own shape"));
    CHECK(refused(R"(model.classes=["a", "b"])") == contains("the data's labels are dr, normal"));
    CHECK(refused("data.diseased=0") == contains("at least two classes"));
    CHECK(refused("task.class_weights.amd=2") == contains("names \"amd\""));
    CHECK(refused("task.class_weights=even") == contains("neither \"balanced\""));
    CHECK(refused("task.worst_of=2") == contains("nothing to draw from"));
    CHECK(refused(R"(task={type = "predict"})") == contains("has no weights"));
}
