// A convolution that skips the zeros of its input. After a ReLU, half to nine tenths of a trained network's
// activations are zero. The sums are otherwise those of a direct convolution, in float32.
#pragma once

#include <fovea/image.hpp>

#include <array>
#include <vector>

namespace fovea::networks {

class SparseConvolution {
public:
    /// An ungrouped square convolution.
    struct Shape {
        int inputs = 0; ///< channels
        int outputs = 0;
        int kernel = 1;
        int stride = 1;
        int padding = 0;
    };
    /// What becomes of the sums.
    enum class Ending { none, relu, add_relu };

    /// Whether it can take this shape on this processor.
    static bool suits(const Shape& shape);

    /// `weight` is (outputs, kernel, kernel, inputs).
    SparseConvolution(const Shape& shape, const float* weight, const float* bias);

    Extent output_extent(Extent input) const;
    /// The output channels come in so many strips, which threads may share out.
    int strips() const;
    /// Writes the strips from `first` to before `last`, for images with their channels last. `add_relu` adds to what
    /// `out` holds.
    void run(const float* in, int images, Extent extent, Ending ending, float* out, int first, int last) const;

    /// One line of the cache.
    struct alignas(64) Line {
        std::array<float, 16> values;
    };

private:
    Shape shape_;
    std::vector<Line> weight_; ///< (strips, kernel, kernel, inputs, a strip's width)
    std::vector<float> bias_;
};

} // namespace fovea::networks
