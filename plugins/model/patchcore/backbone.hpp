#pragma once

#include <fovea/model.hpp>

namespace fovea::patchcore {

/// The model whose features are compared, and the layers that are taken from it.
class Backbone {
public:
    /// `shared` gives the size and the normalisation where it knows them. Without `layers`, the model's usual ones.
    Backbone(Host host, const Value& table, const ModelInfo& shared, const std::vector<std::string>& layers);

    const ModelInfo& info() const { return model_.info(); }
    /// The first has the finest grid.
    const std::vector<Layer>& layers() const { return layers_; }
    std::vector<std::string> layer_names() const;
    int channels() const;

    std::vector<std::vector<float>> features(ConstBatch images) const { return model_.features(images, layer_names()); }

    /// Copies its weights and their config files into backbone/, and returns its table, with `weights` relative.
    Value save(const WriteFile& write) const;

private:
    Host host_;
    Model model_;
    std::vector<Layer> layers_;
};

} // namespace fovea::patchcore
