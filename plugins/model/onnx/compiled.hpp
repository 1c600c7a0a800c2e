#pragma once

#include "openvino.hpp"
#include "weights/onnx/session.hpp"

#include <mutex>

namespace fovea::onnx {

/// A graph of float32 that OpenVINO has compiled for this processor, and for one shape of input.
class Compiled {
public:
    struct Plan {
        std::filesystem::path file;
        std::string output_name;
        Shape input;
        int threads = 1;
        int lanes = 1; ///< calls that share those threads
    };

    /// Throws an Error if OpenVINO cannot take the graph.
    Compiled(const Plan& plan, bool bfloat16);

    bool processor_has_bfloat16() const;
    /// Many threads may call this at once.
    std::vector<float> run(std::span<const float> input) const;

private:
    template <class Object> using Owned = std::unique_ptr<Object, void (*)(Object*)>;

    Owned<ov_infer_request> take_request() const;

    std::string output_name_;
    Owned<ov_core> core_;
    Owned<ov_compiled_model> compiled_;
    mutable std::mutex mutex_;
    mutable std::vector<Owned<ov_infer_request>> idle_;
};

} // namespace fovea::onnx
