#pragma once

#include "weights/onnx/session.hpp"

#include <fovea/model_info.hpp>

namespace fovea::onnx {

/// One input, and the output of this name; if that is empty, the only output or else "logits".
Session::Signature classifier_signature(const std::string& file, const std::string& output_name);

/// The axes of a graph's input, as its declared shape shows them.
struct InputLayout {
    /// `layout` is auto, nchw or nhwc. Throws an InputError unless the shape is that of a batch of RGB images.
    InputLayout(const Shape& shape, const std::string& layout, const std::string& file);

    bool channels_last = false;
    int batch = 0;    ///< 0 if free
    Extent size = {}; ///< each side is 0 if free
};

/// Feeds a session with Fovea's batches: normalised, in the graph's order of axes, and in its batch size.
class Graph {
public:
    /// Takes `size`, `mean` and `std` from `info`, and runs the graph to see what it gives.
    Graph(const Session& session, const InputLayout& layout, const ModelInfo& info, std::string file);

    int outputs() const { return outputs_; }
    /// The outputs, image by image, for some patterns that are no photographs.
    const std::vector<float>& trial() const { return trial_; }

    void forward(ConstBatch images, std::span<float> outputs);

private:
    Session::Output run(ConstBatch images);
    void try_out(ConstBatch images);
    /// Batch norm or dropout left in training mode would make a verdict depend on its batch.
    void require_repeatable(ConstBatch first);
    void normalise(ConstImage image, float* out) const;

    const Session* session_;
    InputLayout layout_;
    Extent size_;
    std::array<float, 3> mean_{};
    std::array<float, 3> scale_{};
    std::string file_;
    std::vector<float> input_;
    int outputs_ = 0;
    std::vector<float> trial_;
};

} // namespace fovea::onnx
