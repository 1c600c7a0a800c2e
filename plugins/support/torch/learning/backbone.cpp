#include "torch/learning/backbone.hpp"

#include "io/bytes.hpp"
#include "io/weights_hash.hpp"
#include "torch/learning/nested.hpp"
#include "torch/networks/device.hpp"
#include "torch/networks/network_model.hpp"
#include "weights/state_dict.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::learning {
namespace fs = std::filesystem;
namespace {

std::optional<TrainedFolder> open(Host host, const BackboneOptions& options, const std::string& architecture) {
    if (options.weights.empty() && options.backbone.is_null())
        throw InputError("it needs the `weights` of a trained one, or a `backbone` to train on\n"
                         R"(such as backbone = { weights = "hf://facebook/dinov2-small" } with size = 224)");
    networks::open_device("cpu", host);
    if (options.weights.empty()) return std::nullopt;
    if (!options.backbone.is_null() || !options.layers.empty())
        throw InputError("a trained one brings its backbone and layers with it\nleave out either those or `weights`");
    return TrainedFolder(host, options.weights, architecture, options);
}

Value stored(const TrainedFolder& folder, const std::string& key) {
    Params<BackboneOptions> declared;
    BackboneOptions::declare_backbone(declared);
    return folder.key(key, declared);
}

Value stored_table(const TrainedFolder& folder) {
    Value table = stored(folder, "backbone");
    if (table["weights"].is_text()) table.set("weights", (folder.source.folder / table["weights"].text()).string());
    return table;
}

ModelInfo info_from(const ModelOptions& options) {
    ModelInfo info;
    info.override_with(options);
    return info;
}

} // namespace

Backbone::Backbone(Host host, const BackboneOptions& options, std::string architecture)
    : host_(host), architecture_(std::move(architecture)), folder_(open(host, options, architecture_)),
      shared_(folder_ ? folder_->info : info_from(options)),
      model_(host, with_shared_keys(folder_ ? stored_table(*folder_) : options.backbone, shared_)) {
    if (!model_.has_features())
        throw InputError(model_.title() + " offers no features, so it cannot be the backbone\nuse a resnet or a vit");
    const auto layers = folder_ ? stored(*folder_, "layers").as<std::vector<std::string>>() : options.layers;
    for (const std::string& name : layers) layers_.push_back(model_.layer(name));
    if (layers.empty()) std::ranges::copy_if(model_.layers(), std::back_inserter(layers_), &Layer::for_features);
    if (layers_.empty())
        throw InputError(model_.title() + " suggests no layers for features\nname some in model.layers");
    std::ranges::stable_sort(layers_, std::greater(), [](const Layer& layer) { return layer.extent.area(); });
    if (folder_ && !files::same_weights(folder_->config["backbone_hash"].value_or(""), model_.info().hash))
        throw InputError(
            fmt::format("the backbone in {} is not the one that it was trained on\nrestore it, or train again",
                        folder_->source.folder.string()));
}

ModelInfo Backbone::detector_info(const std::string& name) const {
    const ModelInfo& inner = model_.info();
    ModelInfo info = shared_;
    info.outputs = 1;
    info.output = "score";
    info.size = inner.size;
    info.mean = inner.mean;
    info.std = inner.std;
    info.hash = files::digest_in(inner.hash);
    if (info.filter.empty()) info.filter = inner.filter;
    info.about = fmt::format("{} on {} of {}", name, fmt::join(layer_names(), ", "), inner.about);
    return info;
}

void Backbone::for_each_image(ConstBatch images, const std::function<void(int, std::vector<at::Tensor>)>& visit) const {
    const std::vector<std::vector<float>> features = model_.features(images, layer_names());
    networks::share_images(images.count, 1, [&](int first, int count) {
        for (int image = first; image < first + count; ++image) {
            std::vector<at::Tensor> layers;
            layers.reserve(layers_.size());
            for (const Layer& layer : layers_)
                layers.push_back(networks::borrow(&features[layers.size()][image * layer.size()],
                                                  {1, layer.channels, layer.extent.height, layer.extent.width}));
            visit(image, std::move(layers));
        }
    });
}

Value Backbone::save(const WriteFile& write) const {
    return Value::table({{"architecture", architecture_},
                         {"backbone", save_table(write)},
                         {"backbone_hash", model_.info().hash},
                         {"layers", layer_names()}});
}

std::vector<std::string> Backbone::layer_names() const {
    std::vector<std::string> names(layers_.size());
    std::ranges::transform(layers_, names.begin(), &Layer::name);
    return names;
}

int Backbone::channels() const {
    int channels = 0;
    for (const Layer& layer : layers_) channels += layer.channels;
    return channels;
}

Model Backbone::resized(int side) const {
    const int patch = std::max(1, model_.info().size.height / grid().height);
    const int whole = patch * std::max(1, (side + patch / 2) / patch);
    return {host_, Value(model_.options()).set("size", Value::list({whole, whole}))};
}

Value Backbone::save_table(const WriteFile& write) const {
    // The device belongs to the machine, not to the model.
    Value table = Value::table();
    for (const std::string& key : model_.options().keys())
        if (key != "device") table.set(key, model_.options()[key]);
    if (!table.has("weights")) return table;

    const weights::Source source = weights::locate(host_, table["weights"].text(), weights::state_dict_extensions());
    std::vector<fs::path> parts{source.file, source.folder / "config.json", source.folder / "preprocessor_config.json"};
    for (const std::string& shard : weights::shards_of(source.file)) parts.push_back(source.file.parent_path() / shard);
    const fs::path folder = "backbone";
    for (const fs::path& part : parts)
        if (fs::exists(part)) write(folder / part.filename(), files::read_bytes(part));
    return table.set("weights", (folder / source.file.filename()).string());
}

} // namespace fovea::learning
