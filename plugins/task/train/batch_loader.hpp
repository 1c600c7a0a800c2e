#pragma once

#include "tasks/images/augmenter.hpp"
#include "tasks/pipeline/data.hpp"
#include "tasks/pipeline/predictor.hpp"

namespace fovea::train {

/// Makes batches as the model takes them: decoded, fitted, perhaps augmented, and filtered. It keeps fitted images for
/// the next epoch, up to a gigabyte.
class BatchLoader {
public:
    using Indices = std::span<const std::size_t>;

    /// Keeps references to `data` and `predictor`.
    BatchLoader(Host host, const pipeline::Data& data, const pipeline::Predictor& predictor,
                const std::vector<Value>& augmentations, std::size_t batch_size);

    /// Each image is augmented `count` times, in ways that depend on only the seed and its name.
    struct Draws {
        std::uint64_t seed = 0;
        int count = 1;
    };

    /// Calls `visit` for each batch of these images, while other threads make the next. An image's draws stand
    /// together.
    void each(Indices indices, std::optional<Draws> draws, const std::function<void(Indices, ConstBatch)>& visit);

    /// The tables of the model's filters. An augmentation that does the same to every image is one of them from now
    /// on, since the model will never have seen an image without it.
    std::vector<Value> filters() const;

    /// Fitted, but neither augmented nor filtered. Threads may ask for different images at once.
    Picture picture(std::size_t index) { return loaded(index).picture; }

private:
    pipeline::Loaded loaded(std::size_t index);
    std::vector<float> assemble(Indices indices, std::optional<Draws> draws);

    Host host_;
    const pipeline::Data* data_;
    const pipeline::Predictor* predictor_;
    pipeline::Augmenter augmenter_{std::vector<Perturbation>()};
    std::vector<Perturbation> new_filters_;
    std::size_t batch_size_;
    std::vector<std::unique_ptr<pipeline::Loaded>> kept_;
    std::atomic<std::ptrdiff_t> room_{std::ptrdiff_t{1} << 30}; ///< in bytes
};

} // namespace fovea::train
