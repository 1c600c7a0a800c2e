#include "io/hash.hpp"
#include "patches.hpp"
#include "torch/learning/backbone.hpp"
#include "torch/learning/spreading.hpp"
#include "torch/learning/tensor_file.hpp"

#include <ATen/ops/cat.h>

namespace fovea::patchcore {
namespace {

/// Keeps a bank of patches from healthy eyes, and scores an eye by its patch that is farthest from them all.
class PatchCore {
public:
    struct Options : learning::BackboneOptions {
        int patches = 8192;
        double smoothing = 0.5;
    };

    static void declare(Params<Options>& params) {
        params.about("PatchCore: an anomaly detector that compares a backbone's features with those of healthy eyes");
        Options::declare_backbone(params);
        params.add("patches", &Options::patches, "How many healthy patches training keeps").range(1, 1'000'000);
        params.add("smoothing", &Options::smoothing, "Sigma of the map's blur, in patches").range(0, 16);
    }

    static bool accepts(Host host, const std::string& weights) {
        return learning::holds_architecture(host, weights, "patchcore");
    }

    PatchCore(Options options, Host host)
        : options_(std::move(options)), backbone_(host, options_, "patchcore"),
          info_(backbone_.detector_info("PatchCore")), spreading_(backbone_.grid(), info_.size, options_.smoothing) {
        if (const auto& folder = backbone_.folder()) read_bank(weights::StateDict(folder->source.file));
    }

    ModelInfo info() const { return info_; }
    MapInfo map_info() const { return {"distance to the nearest healthy patch", backbone_.map_scale()}; }
    TrainingInfo training() const { return {.detector = true, .trained = bank_.has_value(), .epochs = 1}; }

    void forward(ConstBatch images, std::span<float> outputs) const { map(images, outputs, {}); }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        if (!bank_) throw InputError("this PatchCore has not been trained\ngive model.weights");
        for_each_image(images, [&](int image, const at::Tensor& patches) {
            const at::Tensor distances = bank_->squared_distances(patches).sqrt_();
            outputs[image] = distances.max().item<float>();
            if (!maps.empty()) spreading_(distances, maps.subspan(image * images.extent().area()));
        });
    }

    void begin(const TrainingPlan& plan) { seed_ = plan.seed; }

    Losses accumulate(const Examples& examples) {
        if (!examples.d_images.empty()) throw InputError("a PatchCore gives no gradient for its images");
        const std::size_t first = pool_.size();
        pool_.resize(first + examples.images.count);
        for_each_image(examples.images, [&](int image, const at::Tensor& patches) { pool_[first + image] = patches; });
        return {};
    }

    /// Thins the pool whenever it has grown large, so that memory is bounded and time is linear in the images.
    void update(double /*rate*/) {
        std::int64_t pooled = 0;
        for (const at::Tensor& patches : pool_) pooled += patches.size(0);
        if (pooled > std::max(16 * options_.patches, 1 << 16)) thin();
    }

    void finish() {
        thin();
        bank_.emplace(pool_.front());
    }

    std::string checkpoint() const { return learning::write_tensors({{"patches", at::cat(pool_)}}); }

    void load(std::string_view checkpoint) {
        const at::Tensor patches = learning::read_tensors(checkpoint)["patches"];
        if (!patches.defined() || patches.dim() != 2 || patches.size(1) != backbone_.channels())
            throw InputError("it holds no patches of this backbone");
        pool_ = {patches};
    }

    Value save(const WriteFile& write) const {
        write(learning::tensors_file, checkpoint());
        return backbone_.save(write);
    }

private:
    void read_bank(const weights::StateDict& file) {
        weights::Inventory inventory(file, {});
        inventory.expect("patches", {weights::Inventory::any, backbone_.channels()});
        inventory.check("PatchCore");
        pool_ = {networks::load(inventory, at::kCPU).at("patches")};
        bank_.emplace(pool_.front());
        info_.hash = files::sha256(file.hash() + info_.hash);
    }

    /// Calls `visit` with each image's patches, from several threads.
    void for_each_image(ConstBatch images, const std::function<void(int, const at::Tensor&)>& visit) const {
        backbone_.for_each_image(
            images, [&](int image, const std::vector<at::Tensor>& layers) { visit(image, embed(layers)[0]); });
    }

    void thin() {
        const at::Tensor pooled = at::cat(std::exchange(pool_, {}));
        pool_ = {coreset(pooled, options_.patches, seed_)};
    }

    Options options_;
    learning::Backbone backbone_;
    ModelInfo info_;
    learning::Spreading spreading_;
    std::uint64_t seed_ = 0;
    std::vector<at::Tensor> pool_; ///< once trained, just the bank's patches
    std::optional<Bank> bank_;
};

} // namespace
} // namespace fovea::patchcore

FOVEA_MODEL(fovea::patchcore::PatchCore, "patchcore")
