// One TorchScript module. Only script.cpp includes the interpreter's headers, which are slow to compile.
#pragma once

#include "torch/networks/parameters.hpp"

namespace fovea::torchscript {

class Script {
public:
    /// The tensors that `forward` returns, each under its key or field, or else its index.
    using Outputs = std::vector<std::pair<std::string, at::Tensor>>;

    /// With `widen`, weights in 16 bits are converted to float32. Throws an InputError if the file is no module.
    Script(const std::filesystem::path& file, c10::Device device, bool widen);

    /// Of its weights, as they are now; float32 if it has none.
    at::ScalarType precision() const { return precision_; }

    /// Throws an Error with the last line of the interpreter's.
    Outputs operator()(const at::Tensor& input) const;

    /// By their names in the module, which shares them. The parameters are in the order of the module's definition.
    std::vector<std::pair<std::string, at::Tensor>> parameters() const;
    networks::Parameters buffers() const;
    /// Whether it was traced, so that it runs as it did then, in training too.
    bool traced() const;
    /// Copies share the module, and so its mode.
    void set_training(bool training) const;
    /// As `torch.jit.save` writes it.
    std::string bytes() const;

private:
    struct Loaded;

    std::shared_ptr<Loaded> loaded_;
    at::ScalarType precision_ = at::kFloat;
};

} // namespace fovea::torchscript
