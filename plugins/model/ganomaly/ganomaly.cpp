#include "attention.hpp"
#include "network.hpp"
#include "torch/learning/solver.hpp"
#include "torch/learning/spinning.hpp"
#include "torch/learning/tensor_file.hpp"
#include "torch/learning/trained_folder.hpp"
#include "torch/networks/device.hpp"
#include "torch/networks/network_model.hpp"

#include <fovea/model.hpp>
#include <fovea/random.hpp>

#include <ATen/ops/l1_loss.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/softplus.h>
#include <c10/core/GradMode.h>
#include <fmt/format.h>

namespace fovea::ganomaly {
namespace {

/// A latent drawn from the code's distribution.
at::Tensor draw(const Network::Code& code, std::uint64_t seed) {
    if (!code.log_variance.defined()) return code.mean;
    Random random(seed);
    std::vector<float> noise(code.mean.numel());
    for (float& value : noise) value = static_cast<float>(random.normal());
    const at::Tensor spread = code.log_variance.mul(0.5).exp();
    return code.mean.addcmul(spread, networks::borrow(noise.data(), spread.sizes()).clone().to(spread.device()));
}

/// The KL divergence from N(0, I), averaged over the latent.
at::Tensor divergence(const Network::Code& code) {
    return code.mean.square().add(code.log_variance.exp()).sub(code.log_variance).sub(1).mean().mul(0.5);
}

/// Learns to redraw healthy eyes, and scores an eye by how badly it redraws it.
class Ganomaly {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        std::optional<int> width;
        std::optional<int> latent;
        std::string score;
        double image_weight = 50;
        double latent_weight = 1;
        double feature_weight = 1;
        std::optional<double> kl_weight;
        Value mask;
        std::optional<double> mask_weight;
        std::string device = "auto";
    };

    static void declare(Params<Options>& params) {
        params.about("GANomaly: an anomaly detector that learns to redraw healthy eyes");
        params.files({"*.safetensors"});
        params.add("weights", &Options::weights, "The model/ of a train run; without it, a new one to train");
        params.add("width", &Options::width, "Channels after the first halving; 64 for a new one").range(1, 512);
        params.add("latent", &Options::latent, "Length of the latent vector; 100 for a new one").range(1, 4096);
        params
            .add("score", &Options::score,
                 "Squared difference of the two latents (for a new one), or absolute error of the image")
            .choices({"latent", "reconstruction"});
        params.add("image_weight", &Options::image_weight, "Weight of the absolute error of the image").min(0);
        params.add("latent_weight", &Options::latent_weight, "Weight of the squared difference of the latents").min(0);
        params.add("feature_weight", &Options::feature_weight, "Weight of that of the discriminator's features").min(0);
        params
            .add("kl_weight", &Options::kl_weight,
                 "Above 0 the encoder is variational, with this weight on its KL term")
            .min(0);
        params.plugin("mask", &Options::mask, "model",
                      "For training: a trained `masked`, whose mask guides a second error");
        params.add("mask_weight", &Options::mask_weight, "Weight of that error; `image_weight` if not given").min(0);
        params.add("device", &Options::device, networks::device_help);
    }

    static bool accepts(Host host, const std::string& weights) {
        return learning::holds_architecture(host, weights, "ganomaly");
    }

    Ganomaly(Options options, Host host)
        : options_(std::move(options)), device_(networks::open_device(options_.device, host)) {
        info_.override_with(options_);
        if (!options_.weights.empty()) open({host, options_.weights, "ganomaly", options_});
        const auto is_half = [](double value) { return value == 0.5; };
        if (!std::ranges::all_of(info_.mean, is_half) || !std::ranges::all_of(info_.std, is_half))
            throw InputError("it redraws images in -1..1, so its mean and std are 0.5\nleave them out");
        info_.mean = info_.std = {0.5, 0.5, 0.5};
        info_.outputs = 1;
        info_.output = "score";
        info_.about = architecture().variational ? "variational GANomaly" : "GANomaly";
        if (options_.score.empty()) options_.score = "latent";
        // The same weights give other scores, for which a calibrator does not hold.
        if (!info_.hash.empty() && options_.score != "latent") info_.hash += '-' + options_.score;
        if (options_.mask.is_null() && options_.mask_weight > 0)
            throw InputError("`mask_weight` needs a `mask`\n"
                             R"(give a trained model "masked", as in mask = { weights = "runs/masked/model" })");
        if (!options_.mask.is_null()) attention_.emplace(host, options_.mask, info_);
        // So that a resumed run notices another mask.
        if (attention_ && !network_) info_.hash = attention_->hash();
    }

    ModelInfo info() const { return info_; }
    MapInfo map_info() const { return {"error of the redrawn image", map_scale_}; }
    TrainingInfo training() const {
        return {.detector = true,
                .trained = network_.has_value(),
                .learning_rate = 2e-4,
                .epochs = 15,
                .betas = {0.5, 0.999},
                .weight_decay = 0};
    }

    void forward(ConstBatch images, std::span<float> outputs) const { map(images, outputs, {}); }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        if (!network_) throw InputError("this GANomaly has not been trained\ngive model.weights");
        const c10::AutoGradMode recording(false);
        const at::Tensor real = normalised(images);
        const at::Tensor code = network_->encode(real, false).mean;
        const at::Tensor redrawn = network_->decode(code, false);
        // Halved, to be in the image's own unit.
        const auto errors = [&] { return redrawn.sub(real).abs_().mean(1).mul_(0.5); };
        networks::borrow(outputs.data(), {images.count})
            .copy_(options_.score == "latent" ? network_->encode_again(redrawn, false).sub(code).square().mean(1)
                                              : errors().flatten(1).mean(1));
        if (!maps.empty()) networks::borrow(maps.data(), {images.count, images.height, images.width}).copy_(errors());
    }

    void begin(const TrainingPlan& plan) {
        if (!network_) network_.emplace(architecture(), initialise(architecture(), plan.seed, device_));
        generator_.emplace(network_->weights(false), plan);
        discriminator_.emplace(network_->weights(true), plan);
    }

    Losses accumulate(const Examples& examples) {
        if (!examples.d_images.empty()) throw InputError("a GANomaly gives no gradient for its images");
        const learning::Spinning spinning;
        const c10::AutoGradMode recording(true);
        const at::Tensor real = normalised(examples.images);
        const Network::Code code = network_->encode(real, true);
        const at::Tensor redrawn = network_->decode(draw(code, examples.seed), true);
        // One pass of the discriminator serves both players, as neither moves before `update`.
        const Network::Opinion of_real = network_->discriminate(real);
        const Network::Opinion of_redrawn = network_->discriminate(redrawn);

        Losses losses;
        const auto term = [&](const char* name, const at::Tensor& loss, double weight) {
            losses[name] = loss.item<double>();
            return loss.mul(weight);
        };
        at::Tensor loss = term("image", at::l1_loss(redrawn, real), options_.image_weight);
        loss = loss.add(
            term("latent", at::mse_loss(network_->encode_again(redrawn, true), code.mean), options_.latent_weight));
        loss = loss.add(term("feature", at::mse_loss(of_redrawn.features, of_real.features), options_.feature_weight));
        if (code.log_variance.defined()) loss = loss.add(term("kl", divergence(code), *options_.kl_weight));
        if (attention_)
            loss = loss.add(term("mask", attention_->mean_within(redrawn.sub(real).abs(), examples.images),
                                 options_.mask_weight.value_or(options_.image_weight)));
        generator_->accumulate(term("loss", loss, 1), true);

        const at::Tensor cross_entropy =
            at::softplus(of_real.logit.neg()).add(at::softplus(of_redrawn.logit)).mean().mul(0.5);
        discriminator_->accumulate(term("discriminator", cross_entropy, 1));
        return losses;
    }

    void update(double rate) {
        generator_->update(rate);
        discriminator_->update(rate);
    }

    void finish() {
        generator_.reset();
        discriminator_.reset();
    }

    std::string checkpoint() const { return learning::write_tensors(state()); }
    void load(std::string_view checkpoint) const { learning::fill_tensors(state(), checkpoint); }

    Value save(const WriteFile& write) const {
        write(learning::tensors_file, learning::write_tensors(network_->tensors()));
        return Value::table({{"architecture", "ganomaly"},
                             {"width", architecture().width},
                             {"latent", architecture().latent},
                             {"kl_weight", options_.kl_weight.value_or(0)},
                             {"score", options_.score}});
    }

private:
    /// What the config gives must fit the tensors; what it leaves out comes from the folder.
    void open(const learning::TrainedFolder& folder) {
        Params<Options> declared;
        declare(declared);
        options_.width = options_.width.value_or(folder.key("width", declared).as<int>());
        options_.latent = options_.latent.value_or(folder.key("latent", declared).as<int>());
        options_.kl_weight = options_.kl_weight.value_or(folder.key("kl_weight", declared).number());
        if (options_.score.empty()) options_.score = folder.key("score", declared).text();
        info_ = folder.info;
        map_scale_ = folder.map_scale;

        const weights::StateDict file(folder.source.file);
        weights::Inventory inventory(file, {});
        for (const auto& [name, shape] : architecture().shapes()) inventory.expect(name, shape);
        try {
            inventory.check("GANomaly");
        } catch (const InputError&) {
            throw InputError(
                fmt::format("{} does not fit this size, width, latent and kl_weight\nleave those out, so that "
                            "they are as in training",
                            file.file().string()));
        }
        network_.emplace(architecture(), networks::load(inventory, device_));
        info_.hash = file.hash();
    }

    Architecture architecture() const {
        return {info_.size, options_.width.value_or(64), options_.latent.value_or(100),
                options_.kl_weight.value_or(0) > 0};
    }

    at::Tensor normalised(ConstBatch images) const {
        return networks::normalised(images, {info_.mean, info_.std}, device_);
    }

    networks::Parameters state() const {
        networks::Parameters state = network_->tensors();
        state.merge(generator_->state("solver.generator."));
        state.merge(discriminator_->state("solver.discriminator."));
        return state;
    }

    Options options_;
    c10::Device device_;
    ModelInfo info_{.size = {224, 224}};
    std::optional<Range> map_scale_;
    std::optional<Network> network_;
    std::optional<Attention> attention_;
    std::optional<learning::Solver> generator_;
    std::optional<learning::Solver> discriminator_;
};

} // namespace
} // namespace fovea::ganomaly

FOVEA_MODEL(fovea::ganomaly::Ganomaly, "ganomaly")
