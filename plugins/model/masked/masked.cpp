#include "classifier.hpp"
#include "io/hash.hpp"
#include "masking.hpp"
#include "torch/learning/solver.hpp"
#include "torch/learning/spinning.hpp"
#include "torch/learning/tensor_file.hpp"
#include "torch/networks/device.hpp"
#include "torch/networks/network_model.hpp"

#include <c10/core/GradMode.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace fovea::masked {
namespace {

constexpr int usual_width = 32;
constexpr double usual_lambda = 1;

/// A U-Net draws a mask M, and a classifier sees M times the image. Both learn together, from the classifier's loss
/// plus lambda times the mean of M (the second paper's Eq. 1).
class Masked {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        Value classifier;
        std::optional<double> lambda;
        std::optional<int> width;
        std::string device = "auto";
    };

    static void declare(Params<Options>& params) {
        params.about("A classifier behind a learned attention mask, which is its map");
        params.files({"*.safetensors"});
        params.add("weights", &Options::weights, "The model/ of a train run; without it, a new one to train");
        params.plugin("classifier", &Options::classifier, "model", "For a new one: any classifier that can learn");
        params.add("lambda", &Options::lambda, "Weight of the mask's mean in the loss; 1 for a new one").min(0);
        params.add("width", &Options::width, "Channels of the U-Net's first level; 32 for a new one").range(1, 256);
        params.add("device", &Options::device, networks::device_help);
    }

    static bool accepts(Host host, const std::string& weights) {
        return learning::holds_architecture(host, weights, "masked");
    }

    Masked(Options options, Host host)
        : options_(std::move(options)), device_(networks::open_device(options_.device, host)) {
        if (options_.weights.empty())
            info_ = classifier_.emplace(create_classifier(host, options_.classifier, options_)).info();
        else open(host, {host, options_.weights, "masked", options_});
        info_.override_with(options_);
        const std::string& inner = classifier_->info().about;
        info_.about = (inner.empty() ? classifier_->type() : inner) + " behind a mask";
    }

    bool offers(std::string_view id) const {
        if (id == FOVEA_FEATURES_ID) return classifier_->has_features();
        return id != FOVEA_GRADIENT_ID || classifier_->has_gradient();
    }

    ModelInfo info() const { return info_; }
    MapInfo map_info() const { return {"share of each pixel that the learned mask lets through"}; }
    std::vector<Layer> layers() const { return classifier_->layers(); }

    void forward(ConstBatch images, std::span<float> outputs) const { map(images, outputs, {}); }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        classifier_->forward(Masking(unet(), images, maps).seen(), outputs);
    }

    void features(ConstBatch images, std::span<const std::string> layers,
                  std::span<const std::span<float>> outs) const {
        const auto inner = classifier_->features(Masking(unet(), images).seen(), {layers.begin(), layers.end()});
        for (std::size_t i = 0; i < layers.size(); ++i)
            std::ranges::copy(layers[i] == "input" ? images.values() : std::span(inner[i]), outs[i].begin());
    }

    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const {
        if (layer != "input") {
            const Model::Gradient inner = classifier_->gradient(Masking(unet(), images).seen(), d_outputs, layer);
            std::ranges::copy(inner.activation, activation.begin());
            std::ranges::copy(inner.gradient, gradient.begin());
            return;
        }
        const c10::AutoGradMode recording(true);
        const Masking masking = Masking::recorded(unet(), images, true);
        const std::vector<float> d_seen = classifier_->gradient(masking.seen(), d_outputs, layer).gradient;
        masking.stand_in(d_seen).backward({}, false, false, std::vector{masking.images()});
        std::ranges::copy(images.values(), activation.begin());
        networks::borrow(gradient.data(), masking.images().sizes()).copy_(masking.images().grad());
    }

    TrainingInfo training() const {
        TrainingInfo training = classifier_->training();
        training.trained = unet_.has_value();
        training.learning_rate = training.learning_rate.value_or(1e-3);
        return training;
    }

    void begin(const TrainingPlan& plan) {
        classifier_->begin(plan);
        const ModelInfo& inner = classifier_->info();
        info_.outputs = inner.outputs;
        info_.classes = inner.classes;
        info_.output = inner.output;
        if (!unet_) unet_.emplace(initialise(options_.width.value_or(usual_width), plan.seed, device_));
        solver_.emplace(unet_->tensors(), plan);
    }

    Losses accumulate(const Examples& examples) {
        const learning::Spinning spinning;
        const c10::AutoGradMode recording(true);
        const bool to_images = !examples.d_images.empty();
        const Masking masking = Masking::recorded(unet(), examples.images, to_images);
        std::vector<float> d_seen(examples.images.size());
        Losses losses = classifier_->accumulate({masking.seen(), examples.labels, examples.seed, d_seen});

        const double lambda = options_.lambda.value_or(usual_lambda);
        const at::Tensor open = masking.masks().mean();
        const at::Tensor& images = masking.images();
        solver_->accumulate(masking.stand_in(d_seen).add(open, lambda), false, to_images ? images : at::Tensor());
        if (to_images) networks::borrow(examples.d_images.data(), images.sizes()).copy_(images.grad());
        losses["classifier"] = losses["loss"];
        losses["mask"] = open.item<double>();
        losses["loss"] += lambda * losses["mask"];
        return losses;
    }

    void update(double rate) {
        classifier_->update(rate);
        solver_->update(rate);
    }

    void finish() {
        classifier_->finish();
        solver_.reset();
    }

    /// The length of the U-Net's part on a line, that part, and the classifier's.
    std::string checkpoint() const {
        const std::string own = learning::write_tensors(state());
        std::string bytes = fmt::format("{}\n{}", own.size(), own);
        classifier_->checkpoint([&](const std::string& /*name*/, std::string_view inner) { bytes += inner; });
        return bytes;
    }

    void load(std::string_view checkpoint) const {
        std::size_t length = 0;
        std::from_chars(checkpoint.data(), checkpoint.data() + checkpoint.size(), length);
        checkpoint.remove_prefix(checkpoint.find('\n') + 1);
        if (length == 0 || length > checkpoint.size()) throw InputError("it holds no mask");
        learning::fill_tensors(state(), checkpoint.substr(0, length));
        classifier_->load(checkpoint.substr(length));
    }

    Value save(const WriteFile& write) const {
        write(learning::tensors_file, learning::write_tensors(unet_->tensors()));
        return Value::table({{"architecture", "masked"},
                             {"width", options_.width.value_or(usual_width)},
                             {"lambda", options_.lambda.value_or(usual_lambda)},
                             {"classifier", save_classifier(*classifier_, info_, write)}});
    }

private:
    void open(Host host, const learning::TrainedFolder& folder) {
        if (!options_.classifier.is_null())
            throw InputError("a trained one brings its classifier with it\nleave out either that or `weights`");
        Params<Options> declared;
        declare(declared);
        const int width = folder.key("width", declared).as<int>();
        if (options_.width.value_or(width) != width)
            throw InputError(
                fmt::format("{} was trained with a width of {}\nleave out `width`", options_.weights.string(), width));
        options_.width = width;
        options_.lambda = options_.lambda.value_or(folder.key("lambda", declared).number());
        classifier_.emplace(open_classifier(host, folder.key("classifier", declared), folder, options_.device));

        const weights::StateDict file(folder.source.file);
        weights::Inventory inventory(file, {});
        for (const auto& [name, shape] : shapes_of(width)) inventory.expect(name, shape);
        inventory.check("attention mask");
        unet_.emplace(networks::load(inventory, device_));
        info_ = folder.info;
        info_.outputs = classifier_->info().outputs;
        info_.hash = files::sha256(file.hash() + classifier_->info().hash);
    }

    const UNet& unet() const {
        if (!unet_) throw InputError("this mask has not been trained\ngive model.weights");
        return *unet_;
    }

    networks::Parameters state() const {
        networks::Parameters state = unet_->tensors();
        state.merge(solver_->state("solver."));
        return state;
    }

    Options options_;
    c10::Device device_;
    ModelInfo info_;
    std::optional<Trainer> classifier_;
    std::optional<UNet> unet_;
    std::optional<learning::Solver> solver_;
};

} // namespace
} // namespace fovea::masked

FOVEA_MODEL(fovea::masked::Masked, "masked")
