#include "weights/preprocessor.hpp"

#include <fmt/format.h>

namespace fovea::weights {
namespace {

/// A list of names, or a table of them by index. Transformers calls unnamed classes LABEL_0 and so on.
Value class_names(const Value& labels) {
    if (!labels.is_table()) return labels;
    const auto by_index = labels.as<std::map<std::string, Value>>();
    Value names;
    bool named = false;
    for (std::size_t i = 0; i < by_index.size(); ++i) {
        const auto found = by_index.find(std::to_string(i));
        if (found == by_index.end()) throw InputError(fmt::format("class {} has no name", i));
        named = named || found->second != Value(fmt::format("LABEL_{}", i));
        names.push(found->second);
    }
    return named ? names : Value();
}

} // namespace

Value keys_of_timm(const Value& config) {
    // Before version 0.9, timm wrote these at the top.
    const Value& data = config.has("pretrained_cfg") ? config["pretrained_cfg"] : config;
    const Value& labels = config.has("label_names") ? config["label_names"] : data["label_names"];
    Value keys = Value::table({{"classes", class_names(labels.is_null() ? config["labels"] : labels)},
                               {"mean", data["mean"]},
                               {"std", data["std"]},
                               {"interpolation", data["interpolation"]},
                               {"crop", data["crop_pct"]}});
    if (const Value& size = data["input_size"]; size.size() == 3)
        keys.set("size", Value::list({size.at(1), size.at(2)}));
    // The network is built for this size, whatever the weights were pretrained at.
    if (const Value& size = config["model_args"]["img_size"]; !size.is_null()) keys.set("size", size);
    if (data.has("crop_mode") || data.has("crop_pct")) {
        const std::string mode = data["crop_mode"].value_or("center");
        keys.set("fit", mode);
        if (mode == "center") keys.set("fit", "center-crop");
        if (mode == "squash") keys.set("fit", "stretch");
    }
    return keys;
}

Value keys_of_transformers(const Value& config) {
    Value keys = Value::table({{"classes", class_names(config["id2label"])}, {"size", config["image_size"]}});
    if (config["problem_type"] == "multi_label_classification") keys.set("problem", "multi-label");
    if (config["problem_type"] == "regression") keys.set("output", "score");
    return keys;
}

Value keys_of_retfound(const Value& arguments, bool with_crop) {
    const std::string model = arguments["model"].is_text() ? arguments["model"].text() : "";
    const Value& size = arguments["input_size"];
    if (!size.is_number() || !arguments.has("nb_classes") ||
        !(model.starts_with("RETFound") || model == "Dinov2" || model == "vit_large_patch16"))
        return Value::table();
    Value keys = Value::table({{"size", size}});
    // One transform serves the masked autoencoder and DINOv2 alike. Any other `norm` is of a changed script.
    if (!arguments.has("norm") || arguments["norm"] == "IMAGENET")
        keys.set("mean", Value::list({0.485, 0.456, 0.406})).set("std", Value::list({0.229, 0.224, 0.225}));
    if (with_crop)
        keys.set("fit", "center-crop").set("crop", size.number() <= 224 ? 0.875 : 1).set("interpolation", "bicubic");
    return keys;
}

} // namespace fovea::weights
