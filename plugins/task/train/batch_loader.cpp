#include "batch_loader.hpp"

#include "tasks/images/prefetcher.hpp"
#include "tasks/images/stages.hpp"

#include <fovea/random.hpp>

#include <algorithm>

namespace fovea::train {
namespace {

/// Whether it is always applied after the fit, and has no parameter and no chance in it.
bool is_filter(const Perturbation& augmentation, Extent size) {
    if (augmentation.options()["probability"].value_or(1.0) < 1 || dimensions(augmentation.box()) > 0) return false;
    if (augmentation.at_camera()) return false;
    Picture noise(size);
    Random random(0);
    std::ranges::generate(noise.view().values(), [&] { return static_cast<float>(random.uniform()); });
    const auto drawn = [&] {
        std::vector<float> values(noise.view().size());
        augmentation.apply(noise, theta_at(augmentation.box(), {}), random.bits(),
                           {values.data(), size.height, size.width});
        return values;
    };
    constexpr int trials = 16;
    const std::vector<float> first = drawn();
    for (int trial = 1; trial < trials; ++trial)
        if (drawn() != first) return false;
    return true;
}

Value settings_of(const Perturbation& perturbation) {
    return Value(perturbation.options()).set("name", {}).set("probability", {});
}

} // namespace

BatchLoader::BatchLoader(Host host, const pipeline::Data& data, const pipeline::Predictor& predictor,
                         const std::vector<Value>& augmentations, std::size_t batch_size)
    : host_(host), data_(&data), predictor_(&predictor), batch_size_(batch_size), kept_(data.items().size()) {
    std::vector<Perturbation> drawn;
    for (const Value& table : augmentations) {
        const Perturbation augmentation(host, table);
        const auto is_same = [&](const Value& filter) {
            return settings_of({host, filter}) == settings_of(augmentation);
        };
        if (!is_filter(augmentation, predictor.fit().size)) {
            drawn.push_back(augmentation);
        } else if (std::ranges::none_of(predictor.info().filter, is_same)) {
            new_filters_.push_back(augmentation);
            host.warn(augmentation.title() + " does the same to every image, so it becomes a filter of the model\ngive "
                                             "it a probability below 1, or write it as a [[model.filter]]");
        } else {
            host.warn(augmentation.title() + " is a filter of the model already, so it is not applied a second time\n"
                                             "leave out the [[augmentation]]");
        }
    }
    augmenter_ = pipeline::Augmenter(std::move(drawn));
}

std::vector<Value> BatchLoader::filters() const {
    std::vector<Value> tables = predictor_->info().filter;
    for (const Perturbation& filter : new_filters_) tables.push_back(filter.options());
    return tables;
}

pipeline::Loaded BatchLoader::loaded(std::size_t index) {
    if (kept_[index]) return *kept_[index];
    pipeline::Loaded image =
        pipeline::load(*data_, index, {.model = predictor_->fit(), .working_copy = augmenter_.may_act_at_camera()});
    if (!image.skipped.empty())
        throw InputError(image.skipped + "\nit could be read when the training began; restore it, and run again");
    std::ptrdiff_t bytes = 0;
    for (const Picture* each : {&image.picture, &image.working.photograph, &image.working.for_model})
        bytes += std::ssize(std::as_bytes(each->view().values()));
    if (room_.fetch_sub(bytes) >= bytes) kept_[index] = std::make_unique<pipeline::Loaded>(image);
    return image;
}

std::vector<float> BatchLoader::assemble(Indices indices, std::optional<Draws> draws) {
    const std::size_t size = 3 * predictor_->fit().size.area();
    const std::size_t count = draws ? draws->count : 1;
    std::vector<float> values(indices.size() * count * size);
    host_.parallel_for(indices.size(), [&](std::size_t i) {
        const pipeline::Loaded original = loaded(indices[i]);
        for (std::size_t draw = 0; draw < count; ++draw) {
            const std::string& name = data_->items()[indices[i]].name;
            Picture image = draws ? augmenter_.apply(original, predictor_->fit(),
                                                     augmenter_.draw(seed_for(draws->seed + draw, name)))
                                  : original.picture;
            predictor_->filter(image);
            for (const Perturbation& filter : new_filters_)
                filter.apply(Picture(image), theta_at(filter.box(), {}), 0, image);
            std::ranges::copy(image.view().values(), &values[(i * count + draw) * size]);
        }
    });
    return values;
}

void BatchLoader::each(Indices indices, std::optional<Draws> draws,
                       const std::function<void(Indices, ConstBatch)>& visit) {
    const auto batch_at = [&](std::size_t number) {
        return indices.subspan(number * batch_size_, std::min(batch_size_, indices.size() - number * batch_size_));
    };
    const Extent size = predictor_->fit().size;
    pipeline::Prefetcher<std::vector<float>> batches(
        (indices.size() + batch_size_ - 1) / batch_size_,
        [&](std::size_t number) { return assemble(batch_at(number), draws); }, 1, 1);
    for (std::size_t number = 0; !batches.done(); ++number) {
        const std::vector<float> values = batches.next();
        const auto count = static_cast<int>(values.size() / (3 * size.area()));
        visit(batch_at(number), {values.data(), count, size.height, size.width});
    }
}

} // namespace fovea::train
