#include "torch/learning/initial.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/empty.h>

namespace fovea::learning {

void Initialiser::normal(const std::string& name, const weights::Shape& shape, double deviation) const {
    const at::Tensor tensor = at::empty(shape, at::kFloat);
    Random random(seed_for(seed_, name));
    for (float& value : std::span(tensor.data_ptr<float>(), tensor.numel()))
        value = static_cast<float>(deviation * random.normal());
    (*tensors_)[name] = tensor.to(device_);
}

void Initialiser::constant(const std::string& name, const weights::Shape& shape, double value) const {
    (*tensors_)[name] = at::empty(shape, at::kFloat).fill_(value).to(device_);
}

void Initialiser::affine(const std::string& name, const weights::Shape& shape, double deviation) const {
    normal(name + ".weight", shape, deviation);
    constant(name + ".bias", {shape.front()}, 0);
}

} // namespace fovea::learning
