// One graph on ONNX Runtime, whose headers only session.cpp includes.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace fovea::onnx {

using Shape = std::vector<std::int64_t>;

class Session {
public:
    struct Settings {
        int threads = 1;
        std::string device;      ///< auto, cpu, cuda or cuda:N
        std::string output_name; ///< empty for the only output, or else the one named "logits"
    };

    struct Output {
        Shape shape;
        std::vector<float> values;
    };

    /// Throws an InputError unless the graph has one floating-point input, and a floating-point output to choose.
    Session(const std::filesystem::path& file, const Settings& settings);
    ~Session();

    /// A free length is negative.
    const Shape& input_shape() const;
    /// cpu or cuda:N
    const std::string& device() const;

    /// Converts to and from the graph's own precision.
    Output run(std::span<float> input, const Shape& shape);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fovea::onnx
