#include "torch/networks/parameters.hpp"

#include <ATen/ops/empty.h>

namespace fovea::networks {

Parameters load(const weights::Inventory& inventory, c10::Device device) {
    Parameters parameters;
    for (const std::string& name : inventory.expected()) {
        const at::Tensor tensor = at::empty(inventory.shape(name), at::kFloat);
        inventory.read(name, std::span(tensor.data_ptr<float>(), tensor.numel()));
        parameters.emplace(name, tensor.to(device));
    }
    return parameters;
}

} // namespace fovea::networks
