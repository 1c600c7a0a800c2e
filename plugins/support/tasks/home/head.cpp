#include "tasks/home/head.hpp"

#include <numeric>

namespace fovea::home {

double Head::operator()(const Numbers& inputs) const {
    if (inputs.size() != weights.size())
        throw InputError("the head does not fit its network\ncopy the whole folder that the task \"adapt\" wrote");
    return std::inner_product(inputs.begin(), inputs.end(), weights.begin(), offset);
}

Value Adaptation::base_in(const std::filesystem::path& folder) const {
    const std::string& weights = base["weights"].text();
    return weights.starts_with(base_folder) ? Value(base).set("weights", (folder / weights).string()) : base;
}

Base::Base(Model model, Sides sides)
    : model_(std::move(model)), sides_(std::move(sides)),
      decision_({.healthy = {}, .groups = {}, .threshold = {}, .select = sides_.select, .cuts = {}}, model_.info()) {}

std::vector<std::vector<float>> Base::outputs(ConstBatch images) const {
    const std::ptrdiff_t width = model_.info().outputs;
    std::vector<float> all(images.count * width);
    model_.forward(images, all);
    std::vector<std::vector<float>> rows;
    for (auto row = all.begin(); row != all.end(); row += width) rows.emplace_back(row, row + width);
    return rows;
}

std::vector<Numbers> Base::inputs(ConstBatch images, const std::vector<std::string>& layers) const {
    std::vector<Numbers> inputs(images.count);
    if (layers.empty()) {
        std::ranges::transform(outputs(images), inputs.begin(), [&](const std::vector<float>& own) {
            return Numbers{decision_.scores() ? decision_.score(own) : decision_.log_odds(own, sides_.healthy)};
        });
        return inputs;
    }
    const std::vector<std::vector<float>> features = model_.features(images, layers);
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Layer layer = model_.layer(layers[i]);
        const auto area = static_cast<std::ptrdiff_t>(layer.extent.area());
        auto plane = features[i].begin();
        for (Numbers& own : inputs)
            for (int channel = 0; channel < layer.channels; ++channel, plane += area)
                own.push_back(std::reduce(plane, plane + area, 0.0) / static_cast<double>(area));
    }
    return inputs;
}

void Base::forward(ConstBatch images, const Head& head, std::span<float> logits) const {
    const std::vector<Numbers> all_inputs = inputs(images, head.layers);
    const std::vector<bool> healthy = keeps_classes() ? sides_.healthy : std::vector{true, false};
    const auto own = healthy.size() > 2 ? outputs(images) : std::vector<std::vector<float>>();
    auto logit = logits.begin();
    for (std::size_t image = 0; image < all_inputs.size(); ++image) {
        const double half = head(all_inputs[image]) / 2;
        const Numbers shares = own.empty() ? Numbers{1, 1} : decision_.class_probabilities(own[image]);
        constexpr double least = 1e-300;
        std::array<double, 2> sums{least, least};
        for (std::size_t i = 0; i < healthy.size(); ++i) sums.at(healthy[i] ? 0 : 1) += shares.at(i);
        for (std::size_t i = 0; i < healthy.size(); ++i)
            *logit++ = static_cast<float>(std::log((shares[i] + least) / sums.at(healthy[i] ? 0 : 1)) +
                                          (healthy[i] ? -half : half));
    }
}

} // namespace fovea::home
