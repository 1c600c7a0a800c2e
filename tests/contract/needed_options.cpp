#include "needed_options.hpp"

#include "tests/harness/program.hpp"
#include "tests/plugins/model/made_weights.hpp"

#include <fmt/format.h>

using namespace harness;

namespace {

using Options = std::vector<std::string>;

const std::string toy = source_path("configs/quickstart/model");
const std::string photographs = source_path("configs/quickstart/images");
const std::string eyes = R"(data={type = "phantom", count = 24, size = 16})";
const std::string tiny_ganomaly = R"(model={type = "ganomaly", size = 16, width = 2, latent = 2})";

/// A transformer of one block, of width 8, on 2 x 2 patches.
std::string vit_weights() {
    static const made::Folder folder([] {
        made::Shapes shapes{{"cls_token", {1, 1, 8}}, {"pos_embed", {1, 5, 8}}};
        const made::Shapes affine{
            {"patch_embed.proj", {8, 3, 4, 4}}, {"blocks.0.norm1", {8}}, {"blocks.0.attn.qkv", {24, 8}},
            {"blocks.0.attn.proj", {8, 8}},     {"blocks.0.norm2", {8}}, {"blocks.0.mlp.fc1", {32, 8}},
            {"blocks.0.mlp.fc2", {8, 32}},      {"norm", {8}},           {"head", {2, 8}}};
        for (const auto& [name, shape] : affine) made::add_affine(shapes, name, shape);
        return shapes;
    }());
    return "weights=" + folder.open(", heads = 2").options()["weights"].text();
}

std::string model_file(const std::string& name) {
    return "weights=" + source_path("tests/plugins/model/" + name).string();
}

/// A finished robustness run, for the tasks that read one. The model's cut between the greys is at bias / 10.
std::string finished_run(const Scratch& scratch, const std::string& bias) {
    scratch.write("source.toml", R"(
task = { type = "robustness", stop = "budget", pictures = 0 }
data = { type = "greys", levels = [0.2, 0.35, 0.45, 0.55, 0.8], labels = ["normal", "normal", "normal", "dr", "dr"] }
model = { type = "linear", classes = ["normal", "dr"] }
perturbation = { type = "illumination", strength = 0.25 }
optimizer = { type = "direct-lsr", max_queries = 20 }
)");
    const Result result = run_fovea(scratch, {"run", "source.toml", "model.biases=[" + bias + ", 0]", "--out", bias});
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return '"' + (scratch / bias).string() + '"';
}

/// Phantom eyes, a model in a file, and the eyes' labels as a grader would give them.
Options graded_clinic(const Scratch& scratch) {
    std::string labels = "image,label\n";
    for (int eye = 0; eye < 48; ++eye)
        labels += fmt::format("{0}/{1:04}.png,{0}\n", eye % 4 < 2 ? "normal" : "dr", eye);
    return {R"(data={type = "phantom", count = 48, size = 16})",
            fmt::format(R"(model={{type = "linear", weights = "{}", classes = ["normal", "dr"]}})",
                        scratch.write("w.linear", "1").string()),
            "decision.healthy=normal", "labels=" + scratch.write("graded.csv", labels).string()};
}

/// The folder of a finished run of this task on that clinic.
std::string clinic_run(const Scratch& scratch, const std::string& task) {
    Options words{"run", scratch.write(task + ".toml", "task.type = '" + task + "'"), "--out", task};
    for (const std::string& option : graded_clinic(scratch))
        if (!option.starts_with("labels")) words.push_back(option);
        else if (task == "adapt") words.push_back("task." + option);
    const Result result = run_fovea(scratch, words);
    REQUIRE_MESSAGE(result.status == 0, result.err);
    return (scratch / task).string();
}

} // namespace

Options needed_options(const std::string& library, const Scratch& scratch) {
    const std::string mean = "mean=[0.5, 0.5, 0.5]";
    const std::string deviation = "std=[0.2, 0.2, 0.2]";
    if (library == "dataset-folder") return {"path=" + photographs};
    if (library == "dataset-table")
        return {"path=" + scratch.write("labels.csv", "image,label\nretina,normal\n").string(),
                "images=" + photographs};
    if (library == "model-adapted") return {"weights=" + clinic_run(scratch, "adapt") + "/model"};
    if (library == "model-ganomaly") return {"size=16", "width=2", "latent=2", "kl_weight=0.3"};
    if (library == "model-lesion-finder") return {"backbone.weights=" + toy, "size=64"};
    if (library == "model-masked") return {"classifier.weights=" + toy, "size=32", "width=2"};
    if (library == "model-onnx") return {model_file("onnx/graphs/plain.onnx"), mean, deviation};
    if (library == "model-patchcore") return {"backbone.weights=" + toy, "size=64", "patches=20"};
    if (library == "model-resnet") return {"weights=" + toy, "size=64"};
    if (library == "model-torchscript") return {model_file("scripts/plain.pt"), "size=[4, 6]", mean, deviation};
    if (library == "model-vit") return {vit_weights(), "heads=2", mean, deviation};
    if (library == "perturbation-onnx")
        return {"path=" + source_path("tests/plugins/perturbation/onnx/graphs/affine.onnx").string(),
                R"(box=[{name = "gain", range = [0.5, 1], neutral = 1}, {name = "offset", range = [-0.1, 0.1]}])"};
    if (library == "task-adapt") return graded_clinic(scratch);
    if (library == "task-site") {
        Options options = graded_clinic(scratch);
        options.push_back("home=" + clinic_run(scratch, "evaluate"));
        return options;
    }
    if (library == "task-calibrate")
        return {"scores=" + source_path("tests/plugins/calibrator/reference/normal.fit.csv").string()};
    if (library == "task-compare")
        return {"runs=[" + finished_run(scratch, "5") + ", " + finished_run(scratch, "4") + "]"};
    if (library == "task-document") return {"runs=[" + finished_run(scratch, "5") + "]"};
    if (library == "task-minimize") return {"function=branin", "optimizer.max_queries=50"};
    if (library == "task-review") return {"run=" + finished_run(scratch, "5")};
    if (library == "task-train") return {eyes, tiny_ganomaly, "decision.healthy=normal", "epochs=2"};
    return {};
}
