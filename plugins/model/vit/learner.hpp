#pragma once

#include "torch/learning/timm_folder.hpp"
#include "weights/architectures/vit.hpp"

namespace fovea::vit {

class Learner : public learning::Learner {
public:
    /// `tensors` is empty for a new network. With `first_trainable`, all before that block is frozen.
    Learner(const Architecture& architecture, networks::Parameters tensors, Extent input, c10::Device device,
            std::optional<std::size_t> first_trainable)
        : architecture_(architecture), tensors_(std::move(tensors)), input_(input), device_(device),
          first_trainable_(first_trainable) {}

    void begin(std::optional<int> new_head, std::uint64_t seed) override;
    networks::Parameters tensors() const override { return tensors_; }
    networks::Parameters weights() const override;
    at::Tensor run(const at::Tensor& images, std::uint64_t seed) const override;
    std::shared_ptr<const networks::Network> network(networks::Precision precision) const override;
    Value save(const WriteFile& write, const ModelInfo& info) const override;

private:
    Architecture architecture_;
    networks::Parameters tensors_;
    Extent input_;
    c10::Device device_;
    std::optional<std::size_t> first_trainable_;
};

} // namespace fovea::vit
