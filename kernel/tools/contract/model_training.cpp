#include "kernel/core/io/json.hpp"
#include "kernel/core/store/directory.hpp"
#include "kernel/tools/contract/model.hpp"

#include <fovea/training.hpp>

#include <algorithm>
#include <cmath>

namespace fovea::kernel::contract {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

constexpr int batch_size = 4;

Network begun(TestedPlugin subject, const TrainingPlan& plan) {
    ask("begin", subject.find<fovea_training>(FOVEA_TRAINING_ID)->begin, subject.self(),
        detail::Borrowed(plan.to_value()).get());
    return Network(std::move(subject));
}

/// A new instance, on its way through the training loop.
class Pupil {
public:
    Pupil(const TestHost& test_host, TrainingInfo suggested, const TrainingPlan& plan)
        : network(begun(test_host.subject(), plan)), functions(network.subject.find<fovea_training>(FOVEA_TRAINING_ID)),
          suggested_(std::move(suggested)) {}

    /// Returns the loss, or NaN if the model has none.
    double accumulate(int batch, const fovea_tensor* d_images = nullptr) const {
        Buffer images = network.batch(pictures(network.info.size, batch_size, batch * batch_size));
        const std::array<std::int32_t, batch_size> labels{0, 1, 1, 0};
        const Value losses =
            ask("accumulate", functions->accumulate, self(), images.tensor(),
                suggested_.detector ? nullptr : labels.data(), static_cast<std::uint64_t>(batch), d_images);
        images.expect_unchanged();
        for (const auto& [name, loss] : losses.as<Losses>()) expect(std::isfinite(loss), "`{}` is {}", name, loss);
        return losses["loss"].number();
    }

    double step(int batch) const {
        const double loss = accumulate(batch);
        ask("update", functions->update, self(), suggested_.learning_rate.value_or(0));
        return loss;
    }

    /// Takes the last step, and returns the outputs for other images.
    Values conclude() const {
        step(1);
        ask("finish", functions->finish, self());
        return network.forward(pictures(network.info.size, 2, 100));
    }

    /// The files that `checkpoint` or `save` writes, and its reply.
    std::pair<Files, Value> files_of(const char* name, decltype(fovea_training::save) function) const {
        Files files;
        const fovea_sink sink{
            &files, [](void* context, const char* file, const void* bytes, std::size_t count, const fovea_reply*) {
                static_cast<Files*>(context)->emplace_back(file, std::string(static_cast<const char*>(bytes), count));
                return fovea_status{FOVEA_OK};
            }};
        Value reply = ask(name, function, self(), &sink);
        return {std::move(files), std::move(reply)};
    }

    void load(std::string_view bytes) const { ask("load", functions->load, self(), bytes.data(), bytes.size()); }
    void* self() const { return network.subject.self(); }

    Network network;
    const fovea_training* functions;

private:
    TrainingInfo suggested_;
};

/// Completes the folder as a trainer does, and opens it.
Network reopened(const Pupil& pupil, TestHost& test_host) {
    const auto [files, own] = pupil.files_of("save", pupil.functions->save);
    Directory folder(test_host.fresh_path());
    for (const auto& [name, bytes] : files) {
        expect(name != "config.json", "it writes config.json, which is the caller's to write");
        folder.write(name, bytes);
    }
    Value config = Value::table({{"format", 1}}).update(own);
    const Value described = pupil.network.info;
    for (const std::string& key : names_of(shared_parameters("model")))
        if (described[key] != Value::list() && described[key] != "") config.set(key, described[key]);
    folder.write("config.json", write_json(config));

    if (parameter_named(test_host.manifest(), "weights").is_null()) throw Skip("it has no parameter `weights`");
    Value table = Value::table({{"type", test_host.options()["type"]}});
    for (const std::string& key : test_host.options().keys())
        if (parameter_named(test_host.manifest(), key)["required"].value_or(false))
            table.set(key, test_host.options()[key]);
    return Network(test_host.subject(table.set("weights", folder.path().string())));
}

void expect_loss_to_fall(const Pupil& pupil) {
    const double first = pupil.step(0);
    if (std::isnan(first)) throw Skip("it gives no `loss`");
    for (int step = 0; step < 10; ++step)
        if (pupil.step(0) < first || first == 0) return;
    expect(false, "ten steps at the rate that it suggests never bring the loss below {:.6g}", first);
}

void expect_reported_errors(const Pupil& pupil) {
    const Extent size = pupil.network.info.size;
    Buffer d_images("d_images", {batch_size, 3, size.height, size.width});
    if (accepted([&] { pupil.accumulate(0, d_images.tensor()); })) d_images.written();
    pupil.step(0);
    const fovea_sink full{nullptr, write_to_full_disk};
    expect_failure([&] { ask("checkpoint", pupil.functions->checkpoint, pupil.self(), &full); },
                   "`checkpoint` succeeds though the disk is full");
    expect_failure([&] { pupil.load("no checkpoint"); }, "`load` takes bytes that are no checkpoint");
}

} // namespace

std::optional<Network> check_training(const Checks& checks, TestHost& test_host, const Network& network) {
    TrainingInfo suggested;
    TrainingPlan plan{.seed = 1};
    const auto enrol = [&] { return Pupil(test_host, suggested, plan); };
    std::optional<Pupil> trained;
    Files checkpoint;
    Values outputs;
    checks.check("training", "it goes through the training loop, with finite losses and outputs", [&] {
        const auto* functions = network.subject.find<fovea_training>(FOVEA_TRAINING_ID);
        if (functions == nullptr) throw Skip("it offers none");
        suggested = ask("describe", functions->describe, network.subject.self()).as<TrainingInfo>();
        if (!suggested.obstacle.empty()) throw Skip(suggested.obstacle);
        plan.betas = suggested.betas;
        if (!suggested.detector)
            plan.classes =
                network.info.classes.size() > 1 ? network.info.classes : std::vector<std::string>{"normal", "diseased"};
        const Pupil pupil = enrol();
        pupil.step(0);
        checkpoint = pupil.files_of("checkpoint", pupil.functions->checkpoint).first;
        outputs = pupil.conclude();
        trained = pupil;
    });
    if (!trained) return std::nullopt;

    checks.check("learning", "steps on one batch lower its loss", [&] { expect_loss_to_fall(enrol()); });
    checks.check("repetition", "the same calls train the same model", [&] {
        const Pupil twin = enrol();
        twin.step(0);
        expect_same(outputs, twin.conclude(), "the outputs after two like trainings differ");
    });
    checks.check("checkpoint", "a training that resumes from a checkpoint ends as an unbroken one does", [&] {
        expect(checkpoint.size() == 1, "`checkpoint` writes {} files, and must write one", checkpoint.size());
        const Pupil heir = enrol();
        heir.load(checkpoint.front().second);
        expect_same(outputs, heir.conclude(), "the outputs after an unbroken and a resumed training differ");
    });
    checks.check("save", "the folder that `save` writes gives the same outputs as `weights`", [&] {
        const Network saved = reopened(*trained, test_host);
        expect_same(outputs, saved.forward(pictures(saved.info.size, 2, 100)),
                    "the trained model and the saved one differ", rounding);
    });
    checks.check("errors", "it reports a full disk and a damaged checkpoint, and fills or refuses `d_images`",
                 [&] { expect_reported_errors(enrol()); });
    return trained->network;
}

} // namespace fovea::kernel::contract
