#include "torch/networks/network_model.hpp"

#include "torch/networks/device.hpp"
#include "weights/architectures/inventory.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

namespace fovea::networks {
namespace {

/// Writes what a Probe is shown as (images, channels, height, width), from image `first` of `out` on.
void write_grid(const at::Tensor& shown, const Layer& layer, std::span<float> out, int first) {
    const auto area = static_cast<std::int64_t>(layer.extent.area());
    const at::Tensor grid = shown.dim() == 4 ? shown : shown.narrow(1, shown.size(1) - area, area).transpose(1, 2);
    borrow(out.data() + first * layer.size(), grid.sizes()).copy_(grid.detach());
}

} // namespace

at::Tensor borrow(const float* data, at::IntArrayRef shape) {
    return at::from_blob(const_cast<float*>(data), shape, at::kFloat);
}

at::Tensor borrow(ConstBatch images) {
    return borrow(images.data, {images.count, 3, images.height, images.width});
}

at::Tensor normalised(const at::Tensor& images, const Normalisation& normalisation) {
    // Copied, since autograd keeps the factor until the backward pass.
    const auto channels = [&](const auto& values) {
        return borrow(values.data(), {1, 3, 1, 1}).clone().to(images.device());
    };
    return images.mul(channels(normalisation.scale)).add_(channels(normalisation.shift)).contiguous(channels_last);
}

at::Tensor normalised(ConstBatch images, const Normalisation& normalisation, c10::Device device) {
    if (!device.is_cpu()) return normalised(borrow(images).to(device), normalisation);
    at::Tensor x = at::empty({images.count, 3, images.height, images.width}, at::kFloat, channels_last);
    normalisation.apply(images, x.data_ptr<float>());
    return x;
}

void NetworkModel::forward(ConstBatch images, std::span<float> outputs) const {
    weights::require_head(parts_.info);
    share(images,
          [&](ConstBatch part, int first) { answer(*parts_.network, part, &outputs[first * parts_.info.outputs]); });
}

void NetworkModel::estimate(const Network& coarse, ConstBatch images, std::span<float> outputs) const {
    weights::require_head(parts_.info);
    each_alone(images.count, [&](int i) {
        answer(coarse, {images[i].data, 1, images.height, images.width}, &outputs[i * parts_.info.outputs]);
    });
}

void NetworkModel::answer(const Network& network, ConstBatch images, float* outputs) const {
    const c10::InferenceMode inference;
    borrow(outputs, {images.count, parts_.info.outputs})
        .copy_(network.run(normalised(images, normalisation_, parts_.device), {}));
}

void NetworkModel::features(ConstBatch images, std::span<const std::string> layers,
                            std::span<const std::span<float>> outs) const {
    std::vector<Layer> wanted;
    for (const std::string& name : layers) wanted.push_back(layer_named(name));
    share(images, [&](ConstBatch part, int first) {
        const c10::InferenceMode inference;
        std::size_t written = 0;
        const auto write = [&](const std::string& name, const at::Tensor& activation) {
            for (std::size_t i = 0; i < wanted.size(); ++i) {
                if (wanted[i].name != name) continue;
                write_grid(activation, wanted[i], outs[i], first);
                ++written;
            }
            return written == wanted.size();
        };
        if (!write("input", borrow(part))) parts_.network->run(normalised(part, normalisation_, parts_.device), write);
    });
}

void NetworkModel::gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                            std::span<float> activation, std::span<float> gradient) const {
    weights::require_head(parts_.info);
    const Layer wanted = layer_named(layer);
    const int width = parts_.info.outputs;
    share(images, [&](ConstBatch part, int first) {
        const c10::AutoGradMode recording(true);
        at::Tensor leaf;
        const auto watch = [&](const std::string& name, at::Tensor& shown) {
            if (name == layer) leaf = shown = shown.detach().requires_grad_();
            return false;
        };
        at::Tensor input = borrow(part).to(parts_.device);
        watch("input", input);
        const at::Tensor outputs = parts_.network->run(normalised(input, normalisation_), watch);
        outputs.backward(borrow(d_outputs.data() + first * width, {part.count, width}).to(parts_.device), false, false,
                         at::TensorList(leaf));
        write_grid(leaf, wanted, activation, first);
        write_grid(leaf.grad(), wanted, gradient, first);
    });
}

void NetworkModel::share(ConstBatch images, const std::function<void(ConstBatch, int)>& body) const {
    if (images.extent() != parts_.info.size) throw Error("the model was given images of the wrong size");
    if (images.count == 0) return;
    const auto part = [&](int first, int count) {
        body({images[first].data, count, images.height, images.width}, first);
    };
    const int longest = parts_.network->images_at_once();
    if (parts_.device.is_cpu() && longest > 0) share_images(images.count, longest, part);
    else part(0, images.count);
}

Layer NetworkModel::layer_named(const std::string& name) const {
    if (name == "input") return {name, 3, parts_.info.size};
    for (const Layer& layer : layers())
        if (layer.name == name) return layer;
    throw InputError("the " + parts_.info.about + " has no layer \"" + name + '"');
}

} // namespace fovea::networks
