#include "made_weights.hpp"

#include <fovea/trainer.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace made {
namespace {

std::vector<float> wave(const std::string& name, std::size_t size, double scale = 1, double shift = 0) {
    double phase = 0;
    for (std::size_t i = 0; i < name.size(); ++i) phase += static_cast<double>(i + 1) * name[i];
    std::vector<float> values(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = shift + scale * std::sin(phase + 0.37 * i * i);
    return values;
}

std::vector<float> tensor(const std::string& name, const std::vector<int>& shape) {
    const int size = std::accumulate(shape.begin(), shape.end(), 1, std::multiplies());
    if (shape.size() == 2 || shape.size() == 4) return wave(name, size, std::sqrt(3.0 * shape[0] / size));
    const bool factor =
        name.ends_with("weight") || name.ends_with("var") || name.ends_with("gamma") || name.ends_with("lambda1");
    return wave(name, size, 0.5, factor ? 1 : 0);
}

template <class T> std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

void check_fingerprint(const std::vector<float>& values, double expected) {
    const std::vector<float> weights = wave("fingerprint", values.size());
    const double norm = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
    CHECK(std::abs(std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) - expected) < 1e-3 * norm);
}

void check_close(std::span<const float> values, const auto& expected) {
    REQUIRE(values.size() == expected.size());
    double largest = 1;
    for (const double value : expected) largest = std::max(largest, std::abs(value));
    for (std::size_t i = 0; i < values.size(); ++i)
        CHECK(values[i] == doctest::Approx(expected[i]).epsilon(2e-5).scale(largest));
}

} // namespace

void add_affine(Shapes& shapes, const std::string& name, const std::vector<int>& shape) {
    shapes[name + ".weight"] = shape;
    shapes[name + ".bias"] = {shape[0]};
}

Folder::Folder(const Shapes& shapes, const std::string& config, const std::map<std::string, float>& constants) {
    std::vector<std::string> entries;
    std::string data;
    for (const auto& [name, shape] : shapes) {
        std::vector<float> values = tensor(name, shape);
        if (constants.contains(name)) values.assign(values.size(), constants.at(name));
        const std::size_t start = data.size();
        data += bytes_of(values);
        entries.push_back(fmt::format(R"("{}":{{"dtype":"F32","shape":{},"data_offsets":[{},{}]}})", name, shape, start,
                                      data.size()));
    }
    const std::string header = fmt::format("{{{}}}", fmt::join(entries, ","));
    scratch_.write("model.safetensors", bytes_of(std::vector<std::uint64_t>{header.size()}) + header + data);
    scratch_.write("config.json", config);
}

fovea::Model Folder::open(const std::string& more) const {
    return made::open(scratch_.folder(), more);
}

doctest::String Folder::refusal(const std::string& more) const {
    return harness::refusal([&] { open(more); });
}

fovea::Model open(const harness::path& weights, const std::string& more) {
    return {harness::host(),
            harness::toml(fmt::format(R"({{weights = "{}", mean = [0.5, 0.4, 0.3], std = [0.2, 0.25, 0.3]{}}})",
                                      weights.string(), more))};
}

Images::Images(const fovea::Model& model, int count)
    : count_(count), size_(model.info().size), values_(wave("images", count * 3 * size_.area(), 0.5, 0.5)) {}

std::vector<float> logits(const fovea::Model& model, fovea::ConstBatch images) {
    std::vector<float> outputs(images.count * model.info().outputs);
    model.forward(images, outputs);
    return outputs;
}

void check_logits(const fovea::Model& model, const std::vector<double>& expected) {
    check_close(logits(model, Images(model).batch()), expected);
}

void check_layer(const fovea::Model& model, const std::string& layer, const Fingerprints& expected) {
    const Images images(model);
    const std::vector<float> d_outputs = wave("d_outputs", 3 * model.info().outputs);
    // A deeper layer is asked for too, since the pass may overwrite the shallower one on its way there.
    check_fingerprint(model.features(images.batch(), {model.layers().back().name, layer})[1], expected.features);
    const fovea::Model::Gradient inner = model.gradient(images.batch(), d_outputs, layer);
    check_fingerprint(inner.activation, expected.features);
    check_fingerprint(inner.gradient, expected.gradient);
    const fovea::Model::Gradient input = model.gradient(images.batch(), d_outputs, "input");
    CHECK(std::ranges::equal(input.activation, images.batch().values()));
    check_fingerprint(input.gradient, expected.input_gradient);
}

void check_lesson(const fovea::Model& model, const Lesson& expected) {
    fovea::Trainer trainer(model);
    const std::vector<std::string> numbered{"0", "1"};
    trainer.begin({.classes = model.info().classes.empty() ? numbered : model.info().classes,
                   .solver = "sgd",
                   .betas = {0.5, 0},
                   .class_weights = {1, 3}});
    const Images images(model);
    constexpr std::array labels{1, 0, 1};
    std::vector<float> d_images(images.batch().size());
    for (const double loss : expected.losses) {
        logits(trainer, images.batch()); // whatever this caches must not outlast the step
        CHECK(trainer.accumulate({images.batch(), labels, 0, d_images}).at("loss") ==
              doctest::Approx(loss).epsilon(1e-4));
        trainer.update(0.02);
    }
    check_fingerprint(d_images, expected.input_gradient);
    check_logits(trainer, expected.logits);
}

void check_rows_are_independent(const fovea::Model& model) {
    const Images images(model, 37);
    const fovea::ConstBatch all = images.batch();
    std::vector<float> alone;
    for (int i = 0; i < all.count; ++i)
        for (const float logit : logits(model, {all[i].data, 1, all.height, all.width})) alone.push_back(logit);
    for (const int count : {2, 5, 6, 11, 37})
        check_close(logits(model, {all.data, count, all.height, all.width}),
                    std::span(alone).first(count * model.info().outputs));
}

void check_estimates(const fovea::Model& model) {
    const Images images(model);
    const std::vector<float> exact = logits(model, images.batch());
    const float largest = std::abs(std::ranges::max(exact, {}, [](float logit) { return std::abs(logit); }));
    REQUIRE(model.arithmetics().at(0).name == "int8");
    for (const fovea::Arithmetic& arithmetic : model.arithmetics()) {
        CAPTURE(arithmetic.name);
        CHECK_FALSE(arithmetic.quicker); // the network is tiny
        std::vector<float> estimates(exact.size());
        model.estimate(arithmetic.name, images.batch(), estimates);
        CHECK(estimates != exact);
        for (std::size_t i = 0; i < exact.size(); ++i) CHECK(std::abs(estimates[i] - exact[i]) < 0.1 * largest);
        std::vector<float> alone(model.info().outputs);
        model.estimate(arithmetic.name, Images(model, 1).batch(), alone);
        CHECK(std::ranges::equal(alone, std::span(estimates).first(alone.size())));
    }
}

} // namespace made
