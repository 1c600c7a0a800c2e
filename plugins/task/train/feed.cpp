#include "feed.hpp"

#include <fovea/random.hpp>

#include <algorithm>
#include <future>

namespace fovea::train {

Feed::Feed(Host host, const pipeline::Data& data, const pipeline::Predictor& predictor,
           const std::vector<Value>& augmentations, std::size_t batch_size)
    : host_(host), data_(&data), predictor_(&predictor), batch_size_(batch_size), kept_(data.items().size()) {
    for (const Value& table : augmentations) augmentations_.emplace_back(host, table);
}

Picture Feed::picture(std::size_t index) {
    if (kept_[index].extent().area() > 0) return kept_[index];
    pipeline::Loaded loaded = data_->load(index, predictor_->fit());
    if (!loaded.skipped.empty())
        throw InputError(loaded.skipped + "\nit could be read when the training began; restore it, and run again");
    const std::ptrdiff_t bytes = std::ssize(std::as_bytes(loaded.picture.view().values()));
    if (room_.fetch_sub(bytes) >= bytes) kept_[index] = loaded.picture;
    return std::move(loaded.picture);
}

void Feed::augment(Picture& picture, std::uint64_t seed) const {
    Random random(seed);
    for (const Perturbation& augmentation : augmentations_) {
        if (random.uniform() >= augmentation.options()["probability"].value_or(1.0)) continue;
        std::vector<double> point(dimensions(augmentation.box()));
        for (double& coordinate : point) coordinate = random.uniform();
        Picture changed(picture.extent());
        augmentation.apply(picture, theta_at(augmentation.box(), point), random.bits(), changed);
        picture = std::move(changed);
    }
}

std::vector<float> Feed::assemble(Indices indices, std::optional<std::uint64_t> seed) {
    const std::size_t size = 3 * predictor_->fit().size.area();
    std::vector<float> values(indices.size() * size);
    host_.parallel_for(indices.size(), [&](std::size_t i) {
        Picture image = picture(indices[i]);
        if (seed) augment(image, seed_for(*seed, data_->items()[indices[i]].name));
        predictor_->filter(image);
        std::ranges::copy(image.view().values(), &values[i * size]);
    });
    return values;
}

void Feed::each(Indices indices, std::optional<std::uint64_t> seed,
                const std::function<void(Indices, ConstBatch)>& visit) {
    const auto batch_at = [&](std::size_t first) {
        return indices.subspan(first, std::min(batch_size_, indices.size() - first));
    };
    const auto start = [&](std::size_t first) {
        return std::async(std::launch::async, [&, first] { return assemble(batch_at(first), seed); });
    };
    const Extent size = predictor_->fit().size;
    auto coming = start(0);
    for (std::size_t first = 0; first < indices.size(); first += batch_size_) {
        const std::vector<float> values = coming.get();
        if (first + batch_size_ < indices.size()) coming = start(first + batch_size_);
        visit(batch_at(first), {values.data(), static_cast<int>(batch_at(first).size()), size.height, size.width});
    }
}

} // namespace fovea::train
