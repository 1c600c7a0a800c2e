#pragma once

#include "compiled.hpp"
#include "weights/mask_shape.hpp"

#include <fovea/host.hpp>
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

/// On a processor, each thread takes an image through the graph alone, so that the activations stay in its cache. A
/// batch seldom has more images than this, so further threads share the work on one.
inline constexpr int most_lanes = 16;

/// Feeds a session with Fovea's batches: normalised, in the graph's order of axes, and in its batch size.
class Graph {
public:
    /// Takes `size`, `output`, `mean` and `std` from `info`, and runs the graph to see what it gives.
    Graph(Host host, std::unique_ptr<const Session> session, const InputLayout& layout, const ModelInfo& info,
          std::string file);

    int outputs() const { return outputs_; }
    /// The outputs, image by image, for some patterns that are no photographs.
    const std::vector<float>& trial() const { return trial_; }

    /// Hands the graph to OpenVINO, if that can take it and gives the outputs that ONNX Runtime gave.
    void compile();

    void forward(ConstBatch images, std::span<float> outputs) const { answer(compiled_.get(), images, outputs); }
    std::vector<Arithmetic> arithmetics() const;
    void estimate(ConstBatch images, std::span<float> outputs);

private:
    /// By the session if `compiled` is null.
    void answer(const Compiled* compiled, ConstBatch images, std::span<float> outputs) const;
    Session::Output run(const Compiled* compiled, ConstBatch images) const;
    Shape input_shape(int images) const;
    void try_out(ConstBatch images);
    /// Whether the first pattern gets its outputs of the trial, within this share of the greatest.
    bool repeats_trial(const Compiled* compiled, float tolerance) const;
    void normalise(ConstImage image, float* out) const;

    Host host_;
    std::unique_ptr<const Session> session_; ///< until it is compiled
    Compiled::Plan plan_;
    std::unique_ptr<const Compiled> compiled_;
    std::unique_ptr<const Compiled> coarse_; ///< in bfloat16, from the first estimate
    InputLayout layout_;
    Extent size_;
    std::array<float, 3> mean_{};
    std::array<float, 3> scale_{};
    std::string file_;
    bool gives_masks_;
    std::optional<weights::MaskShape> mask_shape_;
    int outputs_ = 0;
    std::vector<float> patterns_;
    std::vector<float> trial_;
};

} // namespace fovea::onnx
