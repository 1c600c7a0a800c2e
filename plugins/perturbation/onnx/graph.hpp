#pragma once

#include "weights/onnx/session.hpp"

#include <fovea/image.hpp>

namespace fovea::onnx {

/// An exported `forward(image, parameters)`, or `forward(image)` for a filter. Each input may have a batch axis.
class ImageGraph {
public:
    /// Runs the graph at `trial`, a point of its box, and throws an InputError unless it acts as a perturbation.
    ImageGraph(const std::filesystem::path& file, std::span<const double> trial);

    /// Many threads may call this at once, and each computes alone. The result is clipped to 0..1.
    void apply(ConstImage in, std::span<const double> theta, Image out) const;

private:
    void read_image_shape();
    void read_parameter_shape(std::size_t count);
    void try_out(std::span<const double> theta) const;
    std::vector<float> run(ConstImage image, std::span<const double> theta) const;

    std::string file_;
    Session session_;
    bool batched_ = true;
    Extent size_; ///< each side is 0 if free
    Shape parameter_shape_;
};

} // namespace fovea::onnx
