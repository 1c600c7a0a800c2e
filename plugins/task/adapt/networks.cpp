#include "networks.hpp"

#include "tasks/images/image_loader.hpp"

#include <fovea/random.hpp>

namespace fovea::adapt {
namespace {

constexpr std::size_t batch_size = 8;

/// Gives `visit` the photographs as the model takes them, a batch at a time, for as long as it returns true.
void each_batch(Host host, const pipeline::Setup& setup, const std::vector<std::size_t>& indices,
                const std::function<bool(ConstBatch)>& visit) {
    const Extent size = setup.predictor.fit().size;
    for (pipeline::ImageLoader loader(host, setup.data, indices, setup.predictor.fit(), batch_size); !loader.done();) {
        host.throw_if_cancelled();
        std::vector<float> values;
        int count = 0;
        for (; !loader.done() && std::cmp_less(count, batch_size); ++count) {
            pipeline::Loaded image = loader.next();
            if (!image.skipped.empty())
                throw InputError(image.skipped + "\nit could be read a moment ago; restore it, and run again");
            const Image view = image.picture.view();
            setup.predictor.filter(view);
            values.insert(values.end(), view.data, view.data + view.size());
        }
        if (!visit({values.data(), count, size.height, size.width})) return;
    }
}

std::vector<std::size_t> indices_of(const results::Rows& rows) {
    return rows.column<std::size_t>([](const results::Row& row) { return row.of->index; });
}

std::vector<float> outputs_of(const Model& model, ConstBatch images) {
    std::vector<float> outputs(static_cast<std::size_t>(images.count) * model.info().outputs);
    model.forward(images, outputs);
    return outputs;
}

} // namespace

std::vector<std::string> layers_for_head(const Model& model) {
    const std::vector<Layer> layers = model.has_features() ? model.layers() : std::vector<Layer>();
    if (layers.empty()) return {};
    const auto middle =
        std::find_if(layers.rbegin() + 1, layers.rend(), [](const Layer& layer) { return layer.for_features; });
    if (middle == layers.rend()) return {layers.back().name};
    return {middle->name, layers.back().name};
}

Examples examples_of(Host host, const pipeline::Setup& setup, const home::Base& base,
                     const std::vector<std::string>& layers, const results::Rows& labelled) {
    Examples examples;
    each_batch(host, setup, indices_of(labelled), [&](ConstBatch images) {
        for (Numbers& inputs : base.inputs(images, layers))
            examples.push_back({std::move(inputs), labelled.all[examples.size()].diseased});
        return true;
    });
    return examples;
}

// The statistics follow the batches that a network trains on, so it trains at a rate of 0, which moves no weight.
std::optional<Trainer> renormalised(Host host, const pipeline::Setup& setup, const results::Rows& photographs,
                                    std::uint64_t seed) {
    const Model& model = setup.predictor.model();
    if (!model.has_training() || model.info().outputs < 2 || setup.decision.scores() || setup.decision.multi_label() ||
        setup.decision.ordered())
        return std::nullopt;
    if (const TrainingInfo info = Trainer(model).training(); info.detector || !info.obstacle.empty())
        return std::nullopt;
    Trainer trainer(Model(host, model.options()));
    trainer.begin({.seed = static_cast<std::int64_t>(seed), .classes = setup.decision.classes()});

    constexpr std::size_t batches = 24; // at the usual momentum of 0.1, these leave 8% of the old statistics
    std::vector<std::size_t> drawn;
    Random random(seed_for(seed, "batch norm"));
    for (std::vector<std::size_t> all = indices_of(photographs); drawn.size() < batches * batch_size;) {
        random.shuffle(all);
        drawn.insert(drawn.end(), all.begin(), all.end());
    }
    drawn.resize(batches * batch_size);

    bool moved = false;
    each_batch(host, setup, drawn, [&](ConstBatch images) {
        const std::vector<float> before = moved ? std::vector<float>() : outputs_of(trainer, images);
        trainer.accumulate({.images = images, .labels = std::vector<std::int32_t>(images.count), .seed = seed});
        trainer.update(0);
        moved = moved || outputs_of(trainer, images) != before;
        return moved;
    });
    if (!moved) return std::nullopt;
    trainer.finish();
    return trainer;
}

} // namespace fovea::adapt
