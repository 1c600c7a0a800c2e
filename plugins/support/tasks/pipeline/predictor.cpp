#include "tasks/pipeline/predictor.hpp"

#include "numerics/box/steps.hpp"
#include "tasks/pipeline/stopwatch.hpp"

#include <fovea/preprocess.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::pipeline {

imaging::Fit fit_of(const ModelInfo& model) {
    imaging::Fit fit{.size = model.size, .crop = model.crop};
    if (!model.fit.empty()) fit.mode = model.fit;
    if (!model.interpolation.empty()) fit.interpolation = model.interpolation;
    if (!model.resizer.empty()) fit.resizer = model.resizer;
    if (!imaging::has_interpolation(fit.resizer, fit.interpolation))
        throw InputError(fmt::format("the resizer \"{}\" has no interpolation \"{}\"\nuse bilinear, bicubic or nearest",
                                     fit.resizer, fit.interpolation));
    return fit;
}

Predictor::Predictor(Host host, const Value& table) : host_(host), model_(host, table), fit_(fit_of(info())) {
    if (fit_.mode == FOVEA_PREPROCESS_FIT) fit_.preprocess = Preprocessor(model_);
    for (const Value& filter : info().filter)
        if (dimensions(filters_.emplace_back(host, filter).box()) > 0)
            throw InputError(fmt::format("{} cannot be a [[model.filter]], because it has parameters to search\n"
                                         "fix each of them to one value",
                                         filters_.back().title()));
    for (const Perturbation& filter : filters_) {
        if (model_.options().has("filter")) box::refuse_probability(filter);
        if (filter.at_camera())
            throw InputError(filter.title() + " acts at the camera, but a [[model.filter]] follows the fit\n"
                                              "give it stage = \"model\"");
    }
}

void Predictor::filter(Image image) const {
    for (const Perturbation& filter : filters_) filter.apply(Picture(image), theta_at(filter.box(), {}), 0, image);
}

bool Predictor::offers(const std::string& arithmetic) const {
    return arithmetic == float32 || std::ranges::count(model_.arithmetics(), arithmetic, &Arithmetic::name) > 0;
}

std::string Predictor::choose_arithmetic() const {
    std::string wanted = model_.options()["arithmetic"].value_or("auto");
    if (offers(wanted)) return wanted;
    if (wanted != "auto")
        throw InputError(fmt::format("{} cannot work in {} here\nleave out model.arithmetic", model_.title(), wanted));
    for (const Arithmetic& each : model_.arithmetics())
        if (each.quicker) return each.name;
    return float32;
}

Batch Predictor::make_batch(std::size_t count, const std::function<void(std::size_t, Image)>& fill) {
    images_.resize(std::max(images_.size(), count * 3 * fit_.size.area()));
    outputs_.assign(count * info().outputs, std::numeric_limits<float>::quiet_NaN());
    const Batch batch{images_.data(), static_cast<int>(count), fit_.size.height, fit_.size.width};
    host_.parallel_for(count, [&](std::size_t i) {
        fill(i, batch[i]);
        filter(batch[i]);
    });
    return batch;
}

void Predictor::estimate(const std::string& arithmetic, std::size_t count,
                         const std::function<void(std::size_t, Image)>& fill) {
    const Batch batch = make_batch(count, fill);
    const Stopwatch stopwatch;
    model_.estimate(arithmetic, batch, outputs_);
    seconds_per_image_ = stopwatch.seconds() / batch.count;
}

std::span<const float> Predictor::forward(std::size_t count, const std::function<void(std::size_t, Image)>& fill) {
    const Batch batch = make_batch(count, fill);
    if (!answer(batch)) {
        if (gave_batch_)
            throw InputError(model_.title() + " gives an image other outputs in a batch than alone\n"
                                              "start again with task.batch_size = 1 and --fresh");
        host_.warn(model_.title() + " gives an image outputs that depend on the rest of its batch, so it gets one "
                                    "image at a time\nif a batch norm was left in training mode, call eval()");
        one_at_a_time_ = true;
        answer(batch);
    }
    gave_batch_ = gave_batch_ || (count > 1 && !one_at_a_time_);
    return outputs_;
}

bool Predictor::answer(ConstBatch batch) {
    const int step = one_at_a_time_ ? 1 : batch.count;
    const auto width = static_cast<std::size_t>(info().outputs);
    maps_.clear();
    seconds_per_image_ = 0;
    for (int first = 0; first < batch.count; first += step) {
        const ConstBatch part{batch[first].data, step, batch.height, batch.width};
        const std::span<float> outputs = std::span(outputs_).subspan(first * width, step * width);
        const Stopwatch stopwatch;
        if (keeps_maps_) std::ranges::copy(model_.map(part, outputs), std::back_inserter(maps_));
        else model_.forward(part, outputs);
        const double seconds = stopwatch.seconds();
        seconds_per_image_ += seconds / batch.count;
        if (!repeatability_.check(model_, part, outputs, seconds)) return false;
    }
    return true;
}

void Predictor::refuse_batch_dependence() {
    if (one_at_a_time_ || repeatability_.depends_on_neighbour(model_, image(0)))
        throw InputError(model_.title() + " gives an image outputs that depend on the rest of its batch\n"
                                          "this task needs batches: call eval(), or let the model take each image "
                                          "of a batch alone");
}

std::span<const float> Predictor::outputs(std::size_t index, const std::string& image) const {
    const auto row = std::span(outputs_).subspan(index * info().outputs, info().outputs);
    for (const float output : row) {
        if (!std::isfinite(output))
            throw Error(fmt::format("{} gives {} for {}\nno verdict can rest on that; check its weights and the "
                                    "perturbation",
                                    model_.title(), std::isnan(output) ? "NaN" : "infinity", image));
        if (info().output == "probabilities" && (output < -1e-3F || output > 1 + 1e-3F))
            throw InputError(fmt::format("model.output is \"probabilities\", but {} gives {} for {}\n"
                                         "its outputs are probably \"logits\"",
                                         model_.title(), output, image));
    }
    return row;
}

std::string Predictor::description() const {
    std::string text = model_.type() + (info().about.empty() ? "" : " (" + info().about + ')');
    text += fmt::format("; {}x{}, {}", fit_.size.width, fit_.size.height,
                        fit_.preprocess ? "its own preprocessing" : fit_.mode + ", " + fit_.interpolation);
    if (fit_.resizer != "pillow") text += " by " + fit_.resizer;
    if (fit_.crop != 1) text += fmt::format(", crop {:.4g}", fit_.crop);
    for (const Perturbation& filter : filters_) text += ", " + filter.type();
    return text;
}

} // namespace fovea::pipeline
