#include "imaging/maps/variations.hpp"

#include <algorithm>

namespace fovea::maps {

void in_batches(Host host, Extent extent, std::size_t count, int most,
                const std::function<void(std::size_t, Image)>& draw,
                const std::function<void(std::size_t, ConstBatch)>& use) {
    std::vector<float> pixels(std::min<std::size_t>(most, count) * 3 * extent.area());
    for (std::size_t first = 0; first < count; first += most) {
        host.throw_if_cancelled();
        const Batch batch{pixels.data(), static_cast<int>(std::min<std::size_t>(most, count - first)), extent.height,
                          extent.width};
        for (int i = 0; i < batch.count; ++i) draw(first + i, batch[i]);
        use(first, batch);
    }
}

std::vector<double> responses(const Model& model, ConstBatch images, const Question& question) {
    const std::size_t width = question.target.size();
    std::vector<float> outputs(images.count * width);
    model.forward(images, outputs);
    std::vector<double> sums(images.count);
    for (std::size_t i = 0; i < outputs.size(); ++i) sums[i / width] += outputs[i] * question.target[i % width];
    return sums;
}

} // namespace fovea::maps
