#pragma once

#include "script_network.hpp"
#include "torch/learning/classifier.hpp"

namespace fovea::torchscript {

/// Trains the module's own parameters, through its own code.
class Learner : public learning::Learner {
public:
    /// `images` are a few normalised ones. `architecture` is what config.json calls the module, or null.
    Learner(std::shared_ptr<const ScriptNetwork> network, at::Tensor images, Value architecture)
        : network_(std::move(network)), images_(std::move(images)), architecture_(std::move(architecture)) {}

    /// Why it cannot learn, and what to do; empty if it can.
    std::string obstacle(const std::string& file) const;

    void begin(std::optional<int> new_head, std::uint64_t seed) override;
    networks::Parameters tensors() const override;
    networks::Parameters weights() const override;
    at::Tensor run(const at::Tensor& images, std::uint64_t seed) const override;
    std::shared_ptr<const networks::Network> network(networks::Precision /*precision*/) const override {
        return network_;
    }
    bool can_be_coarse() const override { return false; }
    Value save(const WriteFile& write, const ModelInfo& info) const override;

private:
    std::shared_ptr<const ScriptNetwork> network_;
    at::Tensor images_;
    Value architecture_;
};

} // namespace fovea::torchscript
