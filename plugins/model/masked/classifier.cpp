#include "classifier.hpp"

#include "io/json.hpp"
#include "torch/learning/nested.hpp"

#include <fmt/format.h>

namespace fovea::masked {
namespace {

constexpr const char* folder_name = "classifier";

} // namespace

Trainer create_classifier(Host host, const Value& table, const ModelOptions& options) {
    if (table.is_null())
        throw InputError("it needs the `weights` of a trained one, or a `classifier` to train a mask for\n"
                         R"(such as classifier = { weights = "runs/classifier/model" })");
    ModelInfo shared;
    shared.override_with(options);
    Value whole = learning::with_shared_keys(table, shared);
    if (!shared.classes.empty()) whole.set("classes", shared.classes);
    const Model model(host, whole);
    if (!model.has_training() || Trainer(model).training().detector)
        throw InputError(
            fmt::format("{} {}, so no mask can be trained with it\nuse a resnet, a vit or scripted torchscript",
                        model.title(), model.has_training() ? "is no classifier" : "cannot learn"));
    return Trainer(model);
}

Trainer open_classifier(Host host, Value table, const learning::TrainedFolder& folder, const std::string& device) {
    const std::filesystem::path own = folder.source.folder / folder_name;
    if (!std::filesystem::is_directory(own))
        throw InputError(
            fmt::format("{} is missing\ncopy the whole folder that the task \"train\" wrote", own.string()));
    if (table.has("device")) table.set("device", device);
    return Trainer(Model(host, learning::with_shared_keys(table.set("weights", own.string()), folder.info)));
}

Value save_classifier(const Trainer& classifier, const ModelInfo& info, const WriteFile& write) {
    const auto within = [&](const std::string& name, std::string_view bytes) {
        write(fmt::format("{}/{}", folder_name, name), bytes);
    };
    within("config.json", files::write_json(weights::model_config(classifier.save(within), info), 2) + '\n');
    // The device belongs to the machine; this only notes that the classifier takes one.
    return Value::table(
        {{"type", classifier.type()}, {"device", classifier.options().has("device") ? "auto" : Value()}});
}

} // namespace fovea::masked
