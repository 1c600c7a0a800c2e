#include "kernel/tools/contract/model.hpp"

#include <fovea/abi/preprocess.h>
#include <fovea/abi/training.h>

namespace fovea::kernel::contract {
namespace {

bool is_untrained(const TestedPlugin& subject) {
    const auto* training = subject.find<fovea_training>(FOVEA_TRAINING_ID);
    return training != nullptr && !ask("describe", training->describe, subject.self())["trained"].value_or(true);
}

void expect_valid_description(const Network& network, const TestHost& test_host) {
    const ModelInfo& info = network.info;
    // A backbone has no head, and serves by its features.
    expect(info.outputs > 0 || is_untrained(network.subject) ||
               (info.outputs == 0 && network.subject.find<fovea_features>(FOVEA_FEATURES_ID) != nullptr),
           "it has {} outputs", info.outputs);
    expect(info.classes.empty() || info.outputs <= 1 || std::ssize(info.classes) == info.outputs,
           "it has {} outputs and {} classes", info.outputs, info.classes.size());
    // What a model says of itself stands in for the keys of a config, so it has their limits.
    const Value declarations = shared_parameters("model");
    const Value described = info;
    Value said = Value::table();
    for (const std::string& key : names_of(declarations))
        if (described[key] != "" && described[key] != FOVEA_PREPROCESS_FIT) said.set(key, described[key]);
    try {
        Resolver(test_host.catalogue(), std::nullopt).table(declarations, Node::of(said, {}), "its description");
    } catch (const InputError& error) {
        throw ContractViolation(error.what());
    }
}

void check_outputs(const Checks& checks, const Network& network, const std::function<Network()>& another) {
    const Extent size = network.info.size;
    const Values images = pictures(size, 2);
    checks.need("output", "`forward` writes every output and nothing else, also for a black and a white image", [&] {
        for (const Values& batch : {images, Values(3 * size.area(), 0), Values(3 * size.area(), 1)}) {
            const Values outputs = network.forward(batch);
            if (network.info.output == "probabilities") expect_within_unit(outputs, "as a probability");
        }
    });
    checks.check("determinism", "the outputs depend on the images alone", [&] {
        const Values first = network.forward(images);
        expect_same(first, network.forward(images), "two like calls differ");
        if (another) expect_same(first, another().forward(images), "a new instance and a used one differ", rounding);
    });
    checks.check("batch", "an image's outputs do not depend on its batch",
                 [&] { expect_independent_rows(size, [&](const Values& batch) { return network.forward(batch); }); });
}

void check_preprocessing(const Checks& checks, const Network& network) {
    if (network.info.fit != FOVEA_PREPROCESS_FIT) return;
    checks.check("preprocess", "`preprocess` fits a photograph of any shape, on several threads at once", [&] {
        const auto* table = network.subject.find<fovea_preprocess>(FOVEA_PREPROCESS_ID);
        expect(table != nullptr, "it gives that as its fit, but does not offer the table {}", FOVEA_PREPROCESS_ID);
        const std::array<Extent, 2> shapes{{{60, 90}, {75, 50}}};
        expect_thread_safe(shapes.size(), [&](std::size_t i) {
            Buffer photograph("photograph", {3, shapes.at(i).height, shapes.at(i).width}, pictures(shapes.at(i)));
            Buffer out("out", {3, network.info.size.height, network.info.size.width});
            ask("preprocess", table->preprocess, network.subject.self(), photograph.tensor(), out.tensor());
            photograph.expect_unchanged();
            return out.written();
        });
    });
}

} // namespace

Network::Network(TestedPlugin instance) : subject(std::move(instance)) {
    const Value description = ask("describe", subject.find<fovea_model>(FOVEA_MODEL_ID)->describe, subject.self());
    expect(description.has("outputs"), "`describe` does not say how many `outputs` there are");
    info = description.as<ModelInfo>();
    info.override_with(read_shared<ModelOptions>(subject.options()));
    if (info.size.height < 1 || info.size.width < 1)
        throw InputError(subject.title() + " does not know its input size\ngive it, as in size=224");
}

Buffer Network::batch(const Values& images) const {
    return {"images", {count(images), 3, info.size.height, info.size.width}, images};
}

Values Network::forward(const Values& images) const {
    Buffer in = batch(images);
    Buffer out("outputs", {count(images), info.outputs});
    ask("forward", subject.find<fovea_model>(FOVEA_MODEL_ID)->forward, subject.self(), in.tensor(), out.tensor());
    in.expect_unchanged();
    return out.written();
}

void expect_independent_rows(Extent size, const std::function<Values(const Values&)>& compute) {
    constexpr int count = 3;
    Values alone;
    for (int i = 0; i < count; ++i) {
        const Values row = compute(pictures(size, 1, i));
        alone.insert(alone.end(), row.begin(), row.end());
    }
    expect_same(alone, compute(pictures(size, count)), "images alone and in a batch differ", rounding);
}

void check_model(const Checks& checks, TestHost& test_host) {
    std::optional<Network> network;
    bool untrained = false;
    checks.need("description", "it gives its outputs and input size, and the rest as a config would", [&] {
        expect_valid_description(network.emplace(test_host.subject()), test_host);
        untrained = is_untrained(network->subject);
    });
    // A model without weights has no outputs to check until it has learnt some.
    if (untrained) network = check_training(checks, test_host, *network);
    if (!network) checks.end(false);

    const std::function<Network()> another = [&] { return Network(test_host.subject()); };
    if (network->info.outputs > 0) check_outputs(checks, *network, untrained ? nullptr : another);
    check_preprocessing(checks, *network);
    check_insides(checks, *network);
    if (!untrained) check_training(checks, test_host, *network);
}

} // namespace fovea::kernel::contract
