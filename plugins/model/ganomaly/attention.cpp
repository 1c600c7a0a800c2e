#include "attention.hpp"

#include "torch/networks/network_model.hpp"

#include <fovea/trainer.hpp>

#include <ATen/ops/_upsample_bilinear2d_aa.h>

namespace fovea::ganomaly {
namespace {

at::Tensor resized(const at::Tensor& planes, Extent size) {
    if (planes.size(2) == size.height && planes.size(3) == size.width) return planes;
    return at::_upsample_bilinear2d_aa(planes, {size.height, size.width}, false).contiguous();
}

} // namespace

Attention::Attention(Host host, const Value& table, const ModelInfo& owner) : model_(host, table) {
    if (!model_.has_map() || (model_.has_training() && !Trainer(model_).training().trained))
        throw InputError(model_.title() + (model_.has_map() ? " has not been trained" : " makes no map") +
                         ", so it cannot be the `mask`\ntrain a model \"masked\", and give its model/ as mask.weights");
    if (model_.info().filter != owner.filter)
        throw InputError("its `mask` was trained with other filters than it has itself, and both see the same images\n"
                         "give it the [[model.filter]] tables that the mask's config.json lists, and no others");
    const std::string& fit = model_.info().fit;
    if (!fit.empty() && fit != (owner.fit.empty() ? "stretch" : owner.fit))
        host.warn("the mask was trained on photographs fitted by \"" + fit +
                  "\", and will see them as the GANomaly fits them\nset model.fit to the same");
}

at::Tensor Attention::mean_within(const at::Tensor& errors, ConstBatch images) const {
    const at::Tensor pixels = networks::borrow(images);
    const Extent size = model_.info().size;
    const at::Tensor shown = resized(pixels, size);
    std::vector<float> outputs(images.count * model_.info().outputs);
    const std::vector<float> maps =
        model_.map({shown.const_data_ptr<float>(), images.count, size.height, size.width}, outputs);
    const at::Tensor mask =
        resized(networks::borrow(maps.data(), {images.count, 1, size.height, size.width}), images.extent());

    const at::Tensor weighted = pixels.mean(1, true).mul(mask);
    const at::Tensor level = weighted.flatten(1).quantile(0.9, 1).view({-1, 1, 1, 1});
    const at::Tensor chosen = weighted.gt(level).to(errors.options());
    // In a flat image no pixel is above the percentile.
    return errors.mean(1, true).mul(chosen).sum().div(chosen.sum().clamp_min(1));
}

} // namespace fovea::ganomaly
