#include "weights/preprocessor.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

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

/// The crop for which floor(size / crop) is `resized`, whichever way the division rounds.
double crop_for(int size, int resized) {
    const double crop = static_cast<double>(size) / resized;
    return std::floor(size / crop) < resized ? std::nextafter(crop, 0.0) : crop;
}

/// One number, or a table of `height` and `width`.
std::vector<int> height_and_width(const Value& size) {
    if (size.is_table()) return {size["height"].as<int>(), size["width"].as<int>()};
    if (size.is_list() && size.size() == 2) return {size.at(0).as<int>(), size.at(1).as<int>()};
    return {size.as<int>(), size.as<int>()};
}

bool is_one_of(const std::string& family, std::initializer_list<std::string_view> families) {
    return std::ranges::any_of(families, [&](std::string_view known) { return family.starts_with(known); });
}

std::string family_of(const Value& processor, const std::string& model_type) {
    std::string family =
        processor["image_processor_type"].value_or(processor["feature_extractor_type"].value_or(model_type));
    family = files::lower_case(family);
    return family;
}

Value resizing(const Value& size, const char* fit, double crop) {
    return Value::table({{"size", size}, {"fit", fit}, {"crop", crop}});
}

Value geometry(const Value& processor, const std::string& family) {
    const Value& size = processor["size"];
    if (size.is_null() || !processor["do_resize"].value_or(true)) return Value::table();
    const Value& edge = size.has("shortest_edge") ? size["shortest_edge"] : size;

    // ConvNeXt's processor, which ResNet and RegNet share, crops only below 384 pixels.
    if (is_one_of(family, {"convnext", "resnet", "regnet", "cvt"}))
        return edge.as<int>() < 384 ? resizing(edge, "center-crop", processor["crop_pct"].value_or(0.875))
                                    : resizing(edge, "stretch", 1);

    const bool by_edge = size.has("shortest_edge") ||
                         (size.is_number() && is_one_of(family, {"bit", "clip", "dinov2", "mobilenet", "mobilevit"}));
    const std::vector<int> resized = height_and_width(edge);
    const bool crops = processor["do_center_crop"].value_or(processor.has("crop_size"));
    if (!crops) return resizing(resized, by_edge ? "shortest edge without a crop" : "stretch", 1);
    const std::vector<int> cut = height_and_width(processor["crop_size"]);
    return resizing(cut, by_edge ? "center-crop" : "stretch", crop_for(cut[0], resized[0]));
}

Value interpolation(const Value& processor, const std::string& family) {
    constexpr int bilinear = 2; // PIL's numbers
    constexpr int bicubic = 3;
    const int usual = is_one_of(family, {"beit", "bit", "clip", "deit", "dinov2"}) ? bicubic : bilinear;
    const int filter = processor["resample"].value_or(usual);
    constexpr std::array names{"nearest", "lanczos", "bilinear", "bicubic", "area"};
    return filter >= 0 && filter < std::ssize(names) ? names[filter] : fmt::format("PIL's filter {}", filter);
}

/// Version 5, and the "fast" processors before it, resize with torchvision; the others with Pillow.
const char* resizer(const std::string& family, const Value& config) {
    const Value& version = config["transformers_version"];
    const bool recent = version.is_text() && std::strtol(version.text().c_str(), nullptr, 10) >= 5;
    return (recent && !family.ends_with("pil")) || family.ends_with("fast") ? "transformers" : "transformers-4";
}

/// Fovea's pixels are in 0..1, so any other scale goes into mean and std.
Value normalisation(const Value& processor) {
    if (processor["do_flip_channel_order"].value_or(false))
        throw InputError("the model takes BGR images, and Fovea gives RGB\nexport it to ONNX with the flip inside");
    // EfficientNet's processor has steps that mean and std alone do not describe.
    if (processor["rescale_offset"].value_or(false) || processor["include_top"].value_or(false)) return Value::table();

    const bool rescales = processor["do_rescale"].value_or(true);
    const double scale = 255 * (rescales ? processor["rescale_factor"].value_or(1.0 / 255) : 1.0);
    const auto scaled = [&](const char* key, double neutral) {
        const Value given = processor["do_normalize"].value_or(true) ? processor[key] : Value(neutral);
        if (given.is_number()) return Value(given.number() / scale);
        Value values;
        for (const Value& channel : given.items()) values.push(channel.number() / scale);
        return values;
    };
    return Value::table({{"mean", scaled("image_mean", 0)}, {"std", scaled("image_std", 1)}});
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

Value keys_of_image_processor(const Value& processor, const Value& config) {
    if (processor.has("data_config")) return keys_of_timm(processor["data_config"]);
    const std::string family = family_of(processor, config["model_type"].value_or(""));
    return geometry(processor, family)
        .update(normalisation(processor))
        .set("interpolation", interpolation(processor, family))
        .set("resizer", resizer(family, config));
}

Value keys_of_retfound(const Value& arguments, bool with_fit) {
    const std::string model = arguments["model"].is_text() ? arguments["model"].text() : "";
    const Value& size = arguments["input_size"];
    if (!size.is_number() || !arguments.has("nb_classes") ||
        !(model.starts_with("RETFound") || model == "vit_large_patch16"))
        return Value::table();
    Value keys = Value::table(
        {{"size", size}, {"mean", Value::list({0.485, 0.456, 0.406})}, {"std", Value::list({0.229, 0.224, 0.225})}});
    if (with_fit)
        keys.update(resizing(size, "center-crop", size.number() <= 224 ? 0.875 : 1)).set("interpolation", "bicubic");
    return keys;
}

} // namespace fovea::weights
