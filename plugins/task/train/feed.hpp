#pragma once

#include "pipeline/data.hpp"
#include "pipeline/predictor.hpp"

namespace fovea::train {

/// Makes batches as the model takes them: decoded, fitted, perhaps augmented, and filtered. It keeps fitted images for
/// the next epoch, up to a gigabyte.
class Feed {
public:
    using Indices = std::span<const std::size_t>;

    /// Keeps references to `data` and `predictor`.
    Feed(Host host, const pipeline::Data& data, const pipeline::Predictor& predictor,
         const std::vector<Value>& augmentations, std::size_t batch_size);

    /// Calls `visit` for each batch of these images, while other threads make the next. With a seed they are augmented,
    /// each in a way that depends on only that and its name.
    void each(Indices indices, std::optional<std::uint64_t> seed,
              const std::function<void(Indices, ConstBatch)>& visit);

    /// Fitted, but neither augmented nor filtered. Threads may ask for different images at once.
    Picture picture(std::size_t index);

private:
    void augment(Picture& picture, std::uint64_t seed) const;
    std::vector<float> assemble(Indices indices, std::optional<std::uint64_t> seed);

    Host host_;
    const pipeline::Data* data_;
    const pipeline::Predictor* predictor_;
    std::vector<Perturbation> augmentations_;
    std::size_t batch_size_;
    std::vector<Picture> kept_;
    std::atomic<std::ptrdiff_t> room_{std::ptrdiff_t{1} << 30}; ///< in bytes
};

} // namespace fovea::train
