#include "graph.hpp"
#include "io/hash.hpp"
#include "weights/model_config.hpp"
#include "weights/onnx_file.hpp"
#include "weights/output_kind.hpp"
#include "weights/source.hpp"

#include <fovea/model.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::onnx {
namespace {

std::string hash_of(const std::filesystem::path& file) {
    files::Hash hash;
    hash.add_file(file);
    for (const std::filesystem::path& data : weights::external_data_of(file)) hash.add_file(data);
    return hash.finish();
}

/// Compiling takes up to some seconds, which a small graph would never earn back.
bool worth_compiling(const std::filesystem::path& file) {
    std::uintmax_t bytes = file_size(file);
    for (const std::filesystem::path& data : weights::external_data_of(file)) bytes += file_size(data);
    return bytes >= 4'000'000;
}

/// A graph that takes bytes gets the pixels as they are, in 0..255.
ModelOptions for_bytes(ModelOptions options, const std::filesystem::path& folder) {
    constexpr double level = 1.0 / 255;
    const ModelInfo given = weights::ModelConfig(folder, options).info();
    const auto plain = [](double std) { return std == 1 || std::abs(std / level - 1) < 0.01; };
    if (!std::ranges::all_of(given.std, plain) ||
        std::ranges::any_of(given.mean, [](double mean) { return mean != 0; }))
        throw InputError("the graph takes uint8 pixels, so it must normalise them by itself\n"
                         "set model.mean = 0 and model.std = 1");
    options.mean = {0};
    options.std = {level};
    return options;
}

/// Any image classifier that was exported to ONNX. Its input is the normalised image.
class Onnx {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        std::string device = "auto";
        std::string layout = "auto";
        std::string output_name;
    };

    static void declare(Params<Options>& params) {
        params.about("Any architecture, exported to ONNX");
        params.files({"*.onnx", "hf://*"});
        params.add("weights", &Options::weights, "An ONNX file, its folder, or hf://owner/name[@revision]").required();
        params.add("device", &Options::device, "Where it runs: auto (a GPU if there is one), cpu, cuda or cuda:N");
        params.add("layout", &Options::layout, "Order of the input's axes, if its shape does not show it")
            .choices({"auto", "nchw", "nhwc"});
        params.add("output_name", &Options::output_name, "Which of several outputs to use, if not \"logits\"");
    }

    /// Weights beside a graph are left to a native model, which also has gradients, unless the graph is an export
    /// that the config was written for.
    static bool accepts(Host host, const std::string& weights) {
        if (!weights::offers(host, weights, {".onnx"})) return false;
        return !weights::offers(host, weights, {".safetensors"}) ||
               weights::read_config(weights::config_folder(host, weights))["exported"] == Value("onnx");
    }

    Onnx(const Options& options, Host host) : Onnx(options, host, weights::locate(host, options.weights, {".onnx"})) {}

    ModelInfo info() const { return info_; }
    void forward(ConstBatch images, std::span<float> outputs) const { graph_->forward(images, outputs); }
    std::vector<Arithmetic> arithmetics() const { return graph_->arithmetics(); }
    void estimate(const std::string& /*arithmetic*/, ConstBatch images, std::span<float> outputs) {
        graph_->estimate(images, outputs);
    }

private:
    Onnx(const Options& options, Host host, const weights::Source& source) {
        auto session = std::make_unique<const Session>(
            source.file, Session::Settings{std::max(1, host.threads() - most_lanes + 1), options.device, true},
            classifier_signature(source.file, options.output_name));
        if (session->device() != "cpu") host.note("the model runs on " + session->device());
        if (!session->fallback().empty())
            host.warn("the model runs on the CPU, since ONNX Runtime cannot use the GPU: " + session->fallback() +
                      "\ncheck the driver, or set model.device = \"cpu\"");
        const weights::ModelConfig config(source.folder, session->takes_bytes(0) ? for_bytes(options, source.folder)
                                                                                 : ModelOptions(options));
        const InputLayout layout(session->input_shape(0), options.layout, source.file);
        graph_.emplace(host, std::move(session), layout, config.finish({.size = layout.size}), source.file);
        if (worth_compiling(source.file)) graph_->compile();

        const Value& architecture = config.raw()["architecture"];
        info_ = config.finish({.outputs = graph_->outputs(),
                               .size = layout.size,
                               .hash = hash_of(source.file),
                               .about = architecture.is_text() ? architecture.text() + " in ONNX" : "an ONNX graph"});
        info_.output = weights::output_kind(host, info_, graph_->trial(),
                                            [this](ConstBatch images, std::span<float> out) { forward(images, out); });
    }

    std::optional<Graph> graph_;
    ModelInfo info_;
};

} // namespace
} // namespace fovea::onnx

FOVEA_MODEL(fovea::onnx::Onnx, "onnx")
