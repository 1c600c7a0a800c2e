#pragma once

#include "torch/learning/trained_folder.hpp"

#include <fovea/model.hpp>

#include <ATen/core/Tensor.h>

namespace fovea::learning {

/// The keys of a detector that has a Backbone. Its Options derive from this.
struct BackboneOptions : ModelOptions {
    std::filesystem::path weights;
    Value backbone;
    std::vector<std::string> layers;

    template <class Options> static void declare_backbone(Params<Options>& params) {
        using Self = BackboneOptions;
        params.files({"*.safetensors"});
        params.add("weights", &Self::weights, "The model/ of a train run; without it, a new one to train");
        params.plugin("backbone", &Self::backbone, "model", "For a new one: any model that offers features");
        params.add("layers", &Self::layers, "For a new one: layers of the backbone, if not its usual ones");
    }
};

/// The model whose features a detector judges, and the layers that are taken from it.
class Backbone {
public:
    /// That of a new detector, or the one in the folder of a trained detector of this architecture.
    Backbone(Host host, const BackboneOptions& options, std::string architecture);

    /// Nothing for a new detector.
    const std::optional<TrainedFolder>& folder() const { return folder_; }
    std::optional<Range> map_scale() const { return folder_ ? folder_->map_scale : std::nullopt; }
    /// Its `hash` is the backbone's alone.
    ModelInfo detector_info(const std::string& name) const;
    /// Of the layers, the one with most patches; of several such, the first.
    const Layer& finest() const { return layers_.front(); }
    Extent grid() const { return finest().extent; }
    int channels() const;
    /// The same network for square images of whole patches, as near to this side as they allow.
    Model resized(int side) const;

    /// Calls `visit` from several threads, with each image's layers as (1, channels, height, width), the finest first.
    void for_each_image(ConstBatch images, const std::function<void(int, std::vector<at::Tensor>)>& visit) const;

    /// Copies its weights and their config files into backbone/, and returns the detector's keys for config.json.
    Value save(const WriteFile& write) const;

private:
    std::vector<std::string> layer_names() const;
    Value save_table(const WriteFile& write) const;

    Host host_;
    std::string architecture_;
    std::optional<TrainedFolder> folder_;
    ModelInfo shared_; ///< what the config and the folder say of the detector
    Model model_;
    std::vector<Layer> layers_;
};

} // namespace fovea::learning
