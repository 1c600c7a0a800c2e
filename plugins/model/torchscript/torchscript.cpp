#include "io/hash.hpp"
#include "learner.hpp"
#include "torch/networks/device.hpp"
#include "weights/model_config.hpp"
#include "weights/output_kind.hpp"
#include "weights/source.hpp"
#include "weights/state_dict.hpp"

#include <fovea/model.hpp>

namespace fovea::torchscript {
namespace {

std::vector<std::string> extensions() {
    // The last is that of torch.export, whose files come here to be told what to do.
    return {".torchscript", ".ts", ".jit", ".pt", ".pth", ".pt2"};
}

/// Three images that differ in colour and pattern.
at::Tensor trial_images(const ModelInfo& info, c10::Device device) {
    constexpr int count = 3;
    std::vector<float> pixels(count * 3 * info.size.area());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const float share = static_cast<float>(i) / static_cast<float>(pixels.size());
        pixels[i] = share * (0.6F + 0.4F * std::sin(std::sqrt(static_cast<float>(i))));
    }
    return networks::normalised({pixels.data(), count, info.size.height, info.size.width}, {info.mean, info.std},
                                device);
}

/// Any classifier or segmenter that `torch.jit.save` wrote. Its input is the normalised image.
class TorchScript : public learning::Classifier {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        std::string device = "auto";
        std::string layout = "auto";
        std::optional<int> batch_size;
        std::string output_name;
    };

    static void declare(Params<Options>& params) {
        params.about("Any architecture, saved as TorchScript. The file is a program: use only one that you trust");
        params.files(weights::patterns_of(extensions()));
        params.add("weights", &Options::weights, "A TorchScript file, its folder, or hf://owner/name[@revision]")
            .required();
        params.add("device", &Options::device, networks::device_help);
        params.add("layout", &Options::layout, "Order of the input's axes; auto takes the first that runs")
            .choices({"auto", "nchw", "nhwc"});
        params
            .add("batch_size", &Options::batch_size,
                 "The only batch size that it takes, if that is not 1, 2, 4, ... 32")
            .range(1, 1024);
        params.add("output_name", &Options::output_name, "Key or index of the output to use, if not \"logits\"");
    }

    static bool accepts(Host host, const std::string& weights) {
        return weights::offers(host, weights, extensions()) &&
               weights::is_torchscript(weights::locate(host, weights, extensions()).file);
    }

    TorchScript(const Options& options, Host host) : Classifier(read(options, host)) {}

    /// It shows no inner layers, so its gradient is for "input" alone.
    static bool offers(std::string_view id) { return id != FOVEA_FEATURES_ID; }

private:
    static Parts read(const Options& options, Host host) {
        const c10::Device device = networks::open_device(options.device, host);
        const weights::Source source = weights::locate(host, options.weights, extensions());
        weights::refuse_exported_program(source.file);
        const weights::ModelConfig config(source.folder, options);
        const Settings settings{options.layout, options.batch_size, options.output_name,
                                config.info().output == "mask"};
        const at::Tensor images = trial_images(config.finish({}), device);
        const auto network = std::make_shared<ScriptNetwork>(source.file, settings, images);

        const at::Tensor& trial = network->trial();
        const std::span<const float> values(trial.const_data_ptr<float>(), trial.numel());
        const auto outputs = static_cast<int>(trial.size(1));
        const Value& architecture = config.raw()["architecture"];
        ModelInfo info = config.finish(
            {.outputs = outputs,
             .hash = files::Hash().add_file(source.file).finish(),
             .about = architecture.is_text() ? architecture.text() + " in TorchScript" : "TorchScript module"});
        info.output = weights::output_kind(host, info, values, [&](ConstBatch batch, std::span<float> out) {
            networks::NetworkModel({info, device, network}).forward(batch, out);
        });
        auto learner = std::make_unique<Learner>(network, images, architecture);
        const TrainingInfo training{
            .learning_rate = 1e-3,
            .obstacle = settings.masks ? "Fovea does not train a model that gives masks\ntrain it in PyTorch"
                                       : learner->obstacle(source.file.string())};
        return {info, training, device, std::move(learner), options.arithmetic};
    }
};

} // namespace
} // namespace fovea::torchscript

FOVEA_MODEL(fovea::torchscript::TorchScript, "torchscript")
