#include "backbone.hpp"
#include "files/hash.hpp"
#include "learning/tensor_file.hpp"
#include "learning/trained_folder.hpp"
#include "networks/device.hpp"
#include "networks/network_model.hpp"
#include "patches.hpp"

#include <ATen/ops/cat.h>
#include <fmt/ranges.h>

namespace fovea::patchcore {
namespace {

/// Keeps a bank of patches from healthy eyes, and scores an eye by its patch that is farthest from them all.
class PatchCore {
public:
    struct Options : ModelOptions {
        std::filesystem::path weights;
        Value backbone;
        std::vector<std::string> layers;
        int patches = 8192;
        double smoothing = 0.5;
    };

    static void declare(Params<Options>& params) {
        params.about("PatchCore: an anomaly detector that compares a backbone's features with those of healthy eyes");
        params.files({"*.safetensors"});
        params.add("weights", &Options::weights, "The model/ of a train run; without it, a new one to train");
        params.plugin("backbone", &Options::backbone, "model", "For a new one: any model that offers features");
        params.add("layers", &Options::layers, "For a new one: layers of the backbone, if not its usual ones");
        params.add("patches", &Options::patches, "How many healthy patches training keeps").range(1, 1'000'000);
        params.add("smoothing", &Options::smoothing, "Sigma of the map's blur, in patches").range(0, 16);
    }

    static bool accepts(Host host, const std::string& weights) {
        return learning::holds_architecture(host, weights, "patchcore");
    }

    PatchCore(Options options, Host host) : options_(std::move(options)) {
        networks::open_device("cpu", host);
        if (options_.weights.empty()) create(host);
        else open(host, {host, options_.weights, "patchcore", options_});

        const ModelInfo& inner = backbone_->info();
        info_.outputs = 1;
        info_.output = "score";
        info_.size = inner.size;
        info_.mean = inner.mean;
        info_.std = inner.std;
        if (info_.filter.empty()) info_.filter = inner.filter;
        info_.about = fmt::format("PatchCore on {} of {}", fmt::join(backbone_->layer_names(), ", "), inner.about);
        const Extent grid = backbone_->layers().front().extent;
        down_ = spreading(info_.size.height, grid.height, options_.smoothing);
        across_ = spreading(info_.size.width, grid.width, options_.smoothing).t();
    }

    ModelInfo info() const { return info_; }
    MapInfo map_info() const { return {"distance to the nearest healthy patch", map_scale_}; }
    TrainingInfo training() const { return {.detector = true, .trained = bank_.has_value(), .epochs = 1}; }

    void forward(ConstBatch images, std::span<float> outputs) const { map(images, outputs, {}); }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        if (!bank_) throw InputError("this PatchCore has not been trained\ngive model.weights");
        for_each_image(images, [&](int image, const at::Tensor& patches) {
            const at::Tensor distances = bank_->squared_distances(patches).sqrt_();
            outputs[image] = distances.max().item<float>();
            if (maps.empty()) return;
            networks::borrow(&maps[image * images.extent().area()], {images.height, images.width})
                .copy_(down_.mm(distances.view({down_.size(1), -1})).mm(across_));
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
        if (!patches.defined() || patches.dim() != 2 || patches.size(1) != backbone_->channels())
            throw InputError("it holds no patches of this backbone");
        pool_ = {patches};
    }

    Value save(const WriteFile& write) const {
        write(learning::tensors_file, checkpoint());
        return Value::table({{"architecture", "patchcore"},
                             {"backbone", backbone_->save(write)},
                             {"backbone_hash", backbone_->info().hash},
                             {"layers", backbone_->layer_names()}});
    }

private:
    void create(Host host) {
        if (options_.backbone.is_null())
            throw InputError("it needs the `weights` of a trained one, or a `backbone` to train on\n"
                             R"(such as backbone = { weights = "hf://facebook/dinov2-small" } with size = 224)");
        info_.override_with(options_);
        info_.hash = backbone_.emplace(host, options_.backbone, info_, options_.layers).info().hash;
    }

    void open(Host host, const learning::TrainedFolder& folder) {
        if (!options_.backbone.is_null() || !options_.layers.empty())
            throw InputError(
                "a trained one brings its backbone and layers with it\nleave out either those or `weights`");
        Params<Options> declared;
        declare(declared);
        Value table = folder.key("backbone", declared);
        if (table["weights"].is_text()) table.set("weights", (folder.source.folder / table["weights"].text()).string());
        info_ = folder.info;
        map_scale_ = folder.map_scale;
        backbone_.emplace(host, table, info_, folder.key("layers", declared).as<std::vector<std::string>>());
        if (folder.config["backbone_hash"] != backbone_->info().hash)
            throw InputError(
                fmt::format("the backbone in {} is not the one that it was trained on\nrestore it, or train again",
                            folder.source.folder.string()));

        const weights::StateDict file(folder.source.file);
        networks::Inventory inventory(file, {});
        inventory.expect("patches", {networks::Inventory::any, backbone_->channels()});
        inventory.check("PatchCore");
        pool_ = {inventory.load(at::kCPU).at("patches")};
        bank_.emplace(pool_.front());
        info_.hash = files::sha256(file.hash() + backbone_->info().hash);
    }

    /// Calls `visit` with each image's patches, from several threads.
    void for_each_image(ConstBatch images, const std::function<void(int, const at::Tensor&)>& visit) const {
        const std::vector<std::vector<float>> features = backbone_->features(images);
        networks::share_images(images.count, 1, [&](int first, int count) {
            for (int image = first; image < first + count; ++image) {
                std::vector<at::Tensor> layers;
                for (const Layer& layer : backbone_->layers())
                    layers.push_back(networks::borrow(&features[layers.size()][image * layer.size()],
                                                      {1, layer.channels, layer.extent.height, layer.extent.width}));
                visit(image, embed(layers)[0]);
            }
        });
    }

    void thin() {
        const at::Tensor pooled = at::cat(std::exchange(pool_, {}));
        pool_ = {coreset(pooled, options_.patches, seed_)};
    }

    Options options_;
    ModelInfo info_;
    std::optional<Range> map_scale_;
    std::optional<Backbone> backbone_;
    at::Tensor down_;
    at::Tensor across_;
    std::uint64_t seed_ = 0;
    std::vector<at::Tensor> pool_; ///< once trained, just the bank's patches
    std::optional<Bank> bank_;
};

} // namespace
} // namespace fovea::patchcore

FOVEA_MODEL(fovea::patchcore::PatchCore, "patchcore")
