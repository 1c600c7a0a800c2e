// One graph on ONNX Runtime, whose headers only session.cpp includes.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fovea::onnx {

using Shape = std::vector<std::int64_t>;
using Names = std::vector<std::string>;

class Session {
public:
    struct Settings {
        int threads = 1;
        std::string device = "cpu"; ///< auto, cpu, cuda or cuda:N
        bool allows_bytes = false;  ///< for an input
    };

    /// Gives the index of the output to compute, or throws if the graph's signature is not the one wanted.
    using Signature = std::function<std::size_t(const Names& inputs, const Names& outputs)>;

    struct Input {
        Shape shape;
        std::span<const float> values;
    };

    struct Output {
        Shape shape;
        std::vector<float> values;
    };

    /// Throws an InputError unless the inputs and the chosen output are floating-point tensors, or bytes where
    /// the settings allow them.
    Session(const std::filesystem::path& file, const Settings& settings, const Signature& signature);
    ~Session();

    /// A free length is negative.
    const Shape& input_shape(std::size_t index) const;
    /// cpu or cuda:N
    const std::string& device() const;
    /// Why "auto" came to the CPU though ONNX Runtime has CUDA; empty if it did not.
    const std::string& fallback() const;
    /// Whether the input is uint8, to which its values are rounded.
    bool takes_bytes(std::size_t index) const;
    /// Whether the inputs and the output are all float32.
    bool in_float32() const;
    const std::string& output_name() const;

    /// Converts to and from the graph's own precision. Many threads may call this at once.
    Output run(const std::vector<Input>& inputs) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fovea::onnx
