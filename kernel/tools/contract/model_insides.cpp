// The tables through which a model shows more than its outputs: features, gradient and map.
#include "kernel/tools/contract/declaration.hpp"
#include "kernel/tools/contract/model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace fovea::kernel::contract {
namespace {

Buffer room_for(const char* name, const Layer& layer, int count) {
    return {name, {count, layer.channels, layer.extent.height, layer.extent.width}};
}

double dot(const Values& first, const Values& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

std::vector<Values> features(const Network& network, const Values& images, const std::vector<Layer>& layers) {
    Buffer in = network.batch(images);
    std::deque<Buffer> outs;
    std::vector<const char*> names;
    std::vector<fovea_tensor> tensors;
    for (const Layer& layer : layers) {
        names.push_back(layer.name.c_str());
        tensors.push_back(*outs.emplace_back(room_for(names.back(), layer, network.count(images))).tensor());
    }
    ask("features", network.subject.find<fovea_features>(FOVEA_FEATURES_ID)->features, network.subject.self(),
        in.tensor(), names.data(), tensors.data(), layers.size());
    in.expect_unchanged();
    std::vector<Values> values(outs.size());
    std::ranges::transform(outs, values.begin(), &Buffer::written);
    return values;
}

/// Returns the shallowest layer and the deepest.
std::vector<Layer> expect_features(const Network& network, const fovea_features& functions) {
    const auto layers = ask("layers", functions.layers, network.subject.self()).as<std::vector<Layer>>();
    expect(!layers.empty(), "it lists no layer");
    std::set<std::string> names{"input"};
    for (const Layer& layer : layers) {
        expect(names.insert(layer.name).second, "the name \"{}\" is taken", layer.name);
        expect(std::min({layer.channels, layer.extent.height, layer.extent.width}) > 0, "\"{}\" is empty", layer.name);
    }
    const Values image = pictures(network.info.size);
    const std::vector<Values> all = features(network, image, layers);
    for (const std::size_t i : {std::size_t{0}, layers.size() - 1})
        expect_same(all[i], features(network, image, {layers[i]})[0], "a layer alone and with others differ", rounding);
    expect_independent_rows(network.info.size,
                            [&](const Values& batch) { return features(network, batch, {layers.back()})[0]; });
    return {layers.front(), layers.back()};
}

/// Another weight for each output.
Values target_of(const Network& network, int count) {
    Values target(count * network.info.outputs);
    for (std::size_t i = 0; i < target.size(); ++i) target[i] = std::cos(2.0 * (i % network.info.outputs));
    return target;
}

/// The activation, and the gradient.
std::pair<Values, Values> gradient(const Network& network, const Values& images, const Layer& layer) {
    const int count = network.count(images);
    Buffer in = network.batch(images);
    Buffer d_outputs("d_outputs", {count, network.info.outputs}, target_of(network, count));
    Buffer activation = room_for("activation", layer, count);
    Buffer slopes = room_for("gradient", layer, count);
    ask("gradient", network.subject.find<fovea_gradient>(FOVEA_GRADIENT_ID)->gradient, network.subject.self(),
        in.tensor(), d_outputs.tensor(), layer.name.c_str(), activation.tensor(), slopes.tensor());
    in.expect_unchanged();
    d_outputs.expect_unchanged();
    return {activation.written(), slopes.written()};
}

/// A long step crosses a ReLU's kinks and a short one drowns in rounding, so one of several must agree.
void expect_slope(const Network& network, const Values& image, const Values& slopes, const Values& direction) {
    const double expected = dot(slopes, direction);
    const double allowed = 0.05 * (std::abs(expected) + std::sqrt(dot(slopes, slopes)));
    double nearest = std::numeric_limits<double>::infinity();
    for (const double step : {1e-2, 1e-3, 1e-4}) {
        Values pair;
        for (const double sign : {-1, 1})
            for (std::size_t i = 0; i < image.size(); ++i) pair.push_back(image[i] + sign * step * direction[i]);
        const Values outputs = network.forward(pair);
        const Values target = target_of(network, 1);
        const double measured = (dot(part(outputs, 1, 2), target) - dot(part(outputs, 0, 2), target)) / (2 * step);
        if (std::abs(measured - expected) <= allowed + 1e-7 * std::sqrt(dot(outputs, outputs)) / step) return;
        if (std::abs(measured - expected) < std::abs(nearest - expected)) nearest = measured;
    }
    expect(false, "it gives a slope of {:.4g} where finite differences give {:.4g}", expected, nearest);
}

void expect_gradient(const Network& network, const std::vector<Layer>& layers) {
    const Layer input{"input", 3, network.info.size};
    const Values image = pictures(input.extent);
    const auto [activation, slopes] = gradient(network, image, input);
    expect_same(image, activation, "the image and the activation of \"input\" differ", rounding);
    // Uphill, which tests the gradient's size; then along each channel, which finds one that is left out.
    Values direction(image.size());
    std::ranges::transform(slopes, direction.begin(), [](double slope) { return slope < 0 ? -1 : 1; });
    expect_slope(network, image, slopes, direction);
    for (std::size_t channel = 0; channel < 3; ++channel) {
        for (std::size_t i = 0; i < image.size(); ++i) direction[i] = i / input.extent.area() == channel ? 1 : 0;
        expect_slope(network, image, slopes, direction);
    }
    expect_same(slopes, gradient(network, image, input).second, "two like calls differ", rounding);
    // Rounding may put a ReLU on its other side, which moves single values of the gradient, but not their norm.
    const Values second = part(gradient(network, pictures(input.extent, 2, -1), input).second, 1, 2);
    expect(std::abs(dot(slopes, second) - dot(slopes, slopes)) <= 0.02 * dot(slopes, slopes),
           "an image's gradient depends on its batch");
    for (const Layer& layer : layers)
        expect_same(features(network, image, {layer})[0], gradient(network, image, layer).first,
                    "the features and the activation of \"" + layer.name + "\" differ", rounding);
}

void expect_map(const Network& network, const fovea_map& functions) {
    expect_valid_scale(ask("describe", functions.describe, network.subject.self()));
    const Extent size = network.info.size;
    expect_independent_rows(size, [&](const Values& images) {
        Buffer in = network.batch(images);
        Buffer outputs("outputs", {network.count(images), network.info.outputs});
        Buffer maps("maps", {network.count(images), size.height, size.width});
        ask("map", functions.map, network.subject.self(), in.tensor(), outputs.tensor(), maps.tensor());
        in.expect_unchanged();
        expect_same(network.forward(images), outputs.written(), "the outputs of `forward` and `map` differ", rounding);
        return maps.written();
    });
}

void expect_estimates(const Network& network, const fovea_estimate& functions) {
    const auto arithmetics =
        ask("arithmetics", functions.arithmetics, network.subject.self()).as<std::vector<Arithmetic>>();
    if (arithmetics.empty()) throw Skip("it offers none here");
    for (const Arithmetic& arithmetic : arithmetics)
        expect_independent_rows(network.info.size, [&](const Values& images) {
            Buffer in = network.batch(images);
            Buffer outputs("outputs", {network.count(images), network.info.outputs});
            ask("estimate", functions.estimate, network.subject.self(), arithmetic.name.c_str(), in.tensor(),
                outputs.tensor());
            in.expect_unchanged();
            return outputs.written();
        });
}

} // namespace

void check_insides(const Checks& checks, const Network& network) {
    const auto* layered = network.subject.find<fovea_features>(FOVEA_FEATURES_ID);
    const bool has_gradient = network.subject.find<fovea_gradient>(FOVEA_GRADIENT_ID) != nullptr;
    std::vector<Layer> layers;
    checks.check("features", "each layer is written whole, whatever the batch and the other layers asked for", [&] {
        if (layered == nullptr) throw Skip("it offers none");
        layers = expect_features(network, *layered);
    });
    checks.check("gradient", "the gradient agrees with finite differences of `forward`", [&] {
        if (!has_gradient || network.info.outputs == 0) throw Skip("it offers none");
        expect_gradient(network, layers);
    });
    checks.check("map", "the map is written whole, beside the outputs that `forward` gives", [&] {
        const auto* functions = network.subject.find<fovea_map>(FOVEA_MAP_ID);
        if (functions == nullptr) throw Skip("it offers none");
        expect_map(network, *functions);
    });
    checks.check("estimate", "an estimate in each arithmetic is written whole, whatever the batch", [&] {
        const auto* functions = network.subject.find<fovea_estimate>(FOVEA_ESTIMATE_ID);
        if (functions == nullptr || network.info.outputs == 0) throw Skip("it offers none");
        expect_estimates(network, *functions);
    });
}

} // namespace fovea::kernel::contract
