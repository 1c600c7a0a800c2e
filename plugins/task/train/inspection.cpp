// What `fovea check` says of a training.
#include "tasks/images/inspection.hpp"
#include "training.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace fovea::train {
namespace {

/// Of the second of two small steps on noise, since the first pays for setting up.
double seconds_per_image(const Trainer& trainer, int count, bool labelled) {
    const Extent size = trainer.info().size;
    std::vector<float> pixels(3 * size.area() * count);
    Random random(0);
    std::ranges::generate(pixels, [&] { return static_cast<float>(random.uniform()); });
    const std::vector<std::int32_t> labels(labelled ? count : 0);
    const auto step = [&] {
        const auto start = std::chrono::steady_clock::now();
        trainer.accumulate({.images = {pixels.data(), count, size.height, size.width}, .labels = labels});
        trainer.update(0);
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / count;
    };
    step();
    return step();
}

} // namespace

std::vector<std::string> Training::inspect() {
    pipeline::PreprocessingCheck check;
    check.add(predictor_.model());
    pipeline::Inspection found = pipeline::inspect_data(host_, data_, predictor_.fit(), check);
    ReadableImages readable;
    for (std::size_t i = 0; i < found.hashes.size(); ++i)
        if (!found.hashes[i].empty()) readable.add({data_.items()[i], i, found.hashes[i]});
    recipe::Options first = *options_;
    if (first.all_folds()) first.fold = 0;
    const std::vector<Part> parts = split(readable, first);
    found.lines.push_back(fmt::format("split: train {}, validation {}, test {}; no image or patient is in two parts",
                                      std::ranges::count(parts, Part::train),
                                      std::ranges::count(parts, Part::validation),
                                      std::ranges::count(parts, Part::test)));

    double seen = 0;
    for (std::size_t i = 0; i < parts.size(); ++i)
        if (parts[i] == Part::train && (takes_labels() || is_healthy(readable.indices[i]))) seen += epochs();
    trainer_.begin(training_plan());
    // A forward pass takes about a quarter of a step.
    const double passes = options_->worst_of > 1 ? 1 + options_->worst_of / 4.0 : 1;
    const double steps =
        seen * passes * seconds_per_image(trainer_, std::min(options_->batch_size, 8), !suggested_.detector);
    const double models = options_->all_folds() ? *options_->folds : 1;
    found.lines.push_back(fmt::format("time: about {}, besides validation",
                                      pipeline::roughly(models * (2 * found.reading_seconds + steps))));
    return found.lines;
}

} // namespace fovea::train
