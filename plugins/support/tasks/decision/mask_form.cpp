#include "tasks/decision/mask_form.hpp"

#include "numerics/vectorised.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::decision {
namespace {

/// Or as little beyond as an approximate sigmoid goes.
bool are_probabilities(Outputs outputs) {
    return std::ranges::all_of(outputs, [](float value) { return value >= -1e-3F && value <= 1 + 1e-3F; });
}

std::vector<float> logits_of(Outputs probabilities, bool softmax) {
    constexpr float least = 1e-7F;
    std::vector<float> logits(probabilities.size());
    std::ranges::transform(probabilities, logits.begin(), [&](float p) {
        return std::log(std::max(p, least) / (softmax ? 1 : std::max(1 - p, least)));
    });
    return logits;
}

FOVEA_VECTORISED void lower_to_lead(std::span<float> lead, const float* own, const float* rival) {
    for (std::size_t i = 0; i < lead.size(); ++i) lead[i] = std::min(lead[i], own[i] - rival[i]);
}

Names channels_of(const ModelInfo& model) {
    const std::size_t area = model.size.area();
    const std::size_t count = model.outputs / area;
    if (count == 0 || count * area != static_cast<std::size_t>(model.outputs))
        throw InputError(fmt::format("model.output is \"mask\", but the model gives {}, which is no mask of {}x{} "
                                     "pixels\nleave model.output out, or use a model that gives a logit for each pixel",
                                     pipeline::counted(model.outputs, "output"), model.size.width, model.size.height));
    if (model.classes.empty()) return count == 1 ? Names{"mask"} : indices(count);
    if (count == 1 && model.classes.size() == 2 && pipeline::same_name(model.classes.front(), "background"))
        return {model.classes.back()};
    if (model.classes.size() != count)
        throw InputError(fmt::format("model.classes has {}, but the model's mask has {}\nname each channel, in order, "
                                     "and the background too if it has one",
                                     pipeline::counted(model.classes.size(), "name"),
                                     pipeline::counted(count, "channel")));
    return model.classes;
}

} // namespace

MaskForm::MaskForm(const Options& options, const ModelInfo& model)
    : Form(model), size(model.size), channels(channels_of(model)),
      softmax(channels.size() > 1 && model.problem != "multi-label"),
      softmax_assumed(softmax && model.problem.empty()) {
    classes.clear();
    if (options.threshold && softmax && channels.size() > 2)
        throw InputError("decision.threshold needs two classes, or a sigmoid for each, but a pixel of this mask takes "
                         "the most probable of more\nleave it out");
    if (options.threshold) mask_cut = std::log(*options.threshold / (1 - *options.threshold));
    if (!options.select.empty()) selected = class_named(channels, options.select, "select");
    std::optional<std::size_t> background = pipeline::find_name(channels, "background");
    if (softmax && !background) background = 0;
    for (std::size_t i = 0; i < channels.size(); ++i) {
        if (selected ? i != *selected : i == background) continue;
        channel_of_structure.push_back(i);
        structures.push_back(channels[i]);
    }
    if (structures.empty())
        throw InputError("the one channel of the mask is named \"background\"\nlet the model mark the structure");
}

imaging::Mask MaskForm::mask(Outputs outputs) const {
    std::vector<float> converted;
    if (are_probabilities(outputs)) outputs = converted = logits_of(outputs, softmax);
    const auto channel = [&](std::size_t i) { return outputs.data() + i * size.area(); };
    imaging::Mask read(size, structures.size());
    for (std::size_t k = 0; k < structures.size(); ++k) {
        const std::span<float> plane = read.plane(k);
        const std::size_t own = channel_of_structure[k];
        if (softmax) std::ranges::fill(plane, std::numeric_limits<float>::max());
        else std::copy_n(channel(own), plane.size(), plane.begin());
        for (std::size_t rival = 0; softmax && rival < channels.size(); ++rival)
            if (rival != own) lower_to_lead(plane, channel(own), channel(rival));
    }
    if (mask_cut != 0)
        for (float& logit : read.values) logit -= static_cast<float>(mask_cut);
    return read;
}

std::vector<float> MaskForm::kept(Outputs outputs) const {
    const std::size_t area = size.area();
    std::vector<float> means;
    means.reserve(channels.size());
    for (Outputs rest = outputs; !rest.empty(); rest = rest.subspan(area))
        means.push_back(
            static_cast<float>(std::reduce(rest.data(), rest.data() + area, 0.0) / static_cast<double>(area)));
    // Under a softmax, the background wins most pixels.
    if (softmax_assumed && std::ranges::max(means) < (are_probabilities(outputs) ? 0.25F : -1))
        throw InputError("no channel of the mask seems to be the background, so each may have a sigmoid of its own\n"
                         "if so, set model.problem = \"multi-label\"; if they share a softmax, \"multi-class\"");
    return means;
}

} // namespace fovea::decision
