#include "torch/learning/trained_folder.hpp"

#include "weights/model_config.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::learning {
namespace {

InputError damaged(const weights::Source& source, const std::string& key) {
    return InputError(fmt::format("{} has no valid \"{}\"\nrestore the file as the task \"train\" wrote it",
                                  (source.folder / "config.json").string(), key));
}

bool is_allowed(const Value& value, const Value& declaration) {
    if (declaration.has("choices")) return std::ranges::count(declaration["choices"].items(), value) > 0;
    if (declaration.has("of"))
        return value.is_list() && value.size() > 0 && std::ranges::all_of(value.items(), &Value::is_text);
    if (declaration["type"] == "plugin") return value["type"].is_text();
    const bool typed = declaration["type"] == "integer" ? value.type() == FOVEA_INTEGER : value.is_number();
    return typed && !(value.number() < declaration["min"].number()) && !(value.number() > declaration["max"].number());
}

} // namespace

bool holds_architecture(Host host, const std::string& weights, const std::string& architecture) {
    return weights::read_config(weights::config_folder(host, weights))["architecture"] == architecture;
}

TrainedFolder::TrainedFolder(Host host, const std::string& weights, const std::string& architecture,
                             const ModelOptions& options)
    : source(weights::locate(host, weights, {".safetensors"})), config(weights::read_config(source.folder)) {
    if (config["architecture"] != architecture)
        throw InputError(fmt::format("{} has no config.json that says it is a {}\n"
                                     "name the folder model/ that the task \"train\" wrote",
                                     weights, architecture));
    if (!config["format"].is_number()) throw damaged(source, "format");
    refuse_newer_format(config, weights::model_format, weights);
    info = weights::ModelConfig(source.folder, options).info();
    if (info.size.area() == 0) throw damaged(source, "size");

    const Value& scale = config["map_scale"];
    if (scale.is_null()) return;
    if (scale.size() != 2 || !std::ranges::all_of(scale.items(), &Value::is_number) ||
        scale.at(0).number() >= scale.at(1).number())
        throw damaged(source, "map_scale");
    map_scale = scale.as<Range>();
}

Value TrainedFolder::key(const std::string& name, const Value& declarations) const {
    for (const Value& declaration : declarations["parameters"].items())
        if (declaration["name"] == name && is_allowed(config[name], declaration)) return config[name];
    throw damaged(source, name);
}

} // namespace fovea::learning
