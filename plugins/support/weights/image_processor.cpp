// The rules and defaults are those of Transformers 5.17; tests/long/test_image_processors.py holds them to it.
#include "weights/image_processor.hpp"

#include "io/text.hpp"
#include "weights/preprocessor.hpp"

#include <fovea/image.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fovea::weights {
namespace {

// Pillow's numbers.
constexpr int bilinear = 2;
constexpr int bicubic = 3;

/// A class of processors, and what it does where its file is silent.
struct Family {
    std::string_view name;
    int filter = bilinear;
    bool number_is_edge = false; ///< a bare number for `size` is the shorter side, not both
    int crop_size = 0;           ///< 0 if it cuts nothing out unless it is told to
};

/// Those whose source was read. Any other may have steps of its own.
constexpr std::array<Family, 21> families{{
    {""},
    {"beit", bicubic},
    {"bit", bicubic, true, 224},
    {"blip", bicubic},
    {"chineseclip", bicubic, true, 224},
    {"clip", bicubic, true, 224},
    {"convnext", bicubic, true},
    {"deit", bicubic, false, 224},
    {"dinov3vit"},
    {"efficientnet", bicubic},
    {"levit", bicubic, true, 224},
    {"mobilenetv1", bilinear, true, 224},
    {"mobilenetv2", bilinear, true, 224},
    {"mobilevit", bicubic, true, 256},
    {"perceiver", bicubic, false, 256},
    {"poolformer", bicubic, true, 224},
    {"pvt", bicubic},
    {"rtdetr"},
    {"segformer"},
    {"siglip", bicubic, true},
    {"vit"},
}};

/// The models that take another's processor.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> borrowed{{{"convnextv2", "convnext"},
                                                                                  {"cvt", "convnext"},
                                                                                  {"data2vec-vision", "beit"},
                                                                                  {"dinov2", "bit"},
                                                                                  {"focalnet", "bit"},
                                                                                  {"hiera", "bit"},
                                                                                  {"mobilevitv2", "mobilevit"},
                                                                                  {"pvtv2", "pvt"},
                                                                                  {"regnet", "convnext"},
                                                                                  {"resnet", "convnext"}}};

const Family* find_family(std::string_view name) {
    for (const auto& [model, processor] : borrowed)
        if (name == model) name = processor;
    const auto* found = std::ranges::find(families, name, &Family::name);
    return found == families.end() ? nullptr : found;
}

/// The crop for which floor(size / crop) is `resized`, whichever way the division rounds.
double crop_for(int size, int resized) {
    const double crop = static_cast<double>(size) / resized;
    return std::floor(size / crop) < resized ? std::nextafter(crop, 0.0) : crop;
}

/// Of one number, two, or a table of `height` and `width`.
Extent extent_of(const Value& size) {
    const auto side = [&](const char* name, std::size_t place) {
        const Value& listed = size.is_list() && size.size() == 2 ? size.at(place) : size;
        const int length = (size.is_table() ? size[name] : listed).as<int>();
        if (length < 1 || length > 1'000'000) throw InputError(fmt::format("no image has a side of {} pixels", length));
        return length;
    };
    return {side("height", 0), side("width", 1)};
}

Extent divided(Extent size, double crop) {
    const auto side = [=](int length) { return static_cast<int>(std::clamp(length / crop, 1.0, 1e9)); };
    return {side(size.height), side(size.width)};
}

Value resizing(Extent size, const char* fit, double crop) {
    return Value::table({{"size", Value::list({size.height, size.width})}, {"fit", fit}, {"crop", crop}});
}

Value unlike_any_fit(const std::string& what) {
    return Value::table({{"fit", what}});
}

class Processor {
public:
    Processor(const Value& file, const Value& config)
        : file_(file), type_(file["image_processor_type"].value_or(file["feature_extractor_type"].value_or(""))),
          version_(std::strtol(config["transformers_version"].value_or("").c_str(), nullptr, 10)) {
        const std::string type = files::lower_case(type_);
        name_ = type.substr(0, std::min(type.find("imageprocessor"), type.find("featureextractor")));
        const bool named = !name_.empty() && name_ != "auto";
        if (!named) name_ = files::lower_case(config["model_type"].value_or(""));
        std::erase(name_, '_');
        family_ = find_family(name_);
        if (family_ == nullptr && !named) family_ = find_family("");
        if (family_ != nullptr) name_ = family_->name;
    }

    Value keys() const {
        return geometry().update(normalisation()).set("interpolation", interpolation()).set("resizer", resizer());
    }

private:
    /// What it cuts out of the centre after resizing, if anything.
    std::optional<Extent> cut() const {
        const bool always_square = name_ == "vit" || name_ == "pvt" || name_ == "siglip" || name_ == "convnext";
        // Their classes came to heed `do_center_crop` with torchvision.
        if (name_ == "segformer" || (always_square && version_ == 4 && !type_.ends_with("Fast"))) return std::nullopt;
        const bool usually = family_->crop_size > 0 || (name_.empty() && file_.has("crop_size"));
        if (!file_["do_center_crop"].value_or(usually)) return std::nullopt;
        return extent_of(file_.has("crop_size") || family_->crop_size == 0 ? file_["crop_size"] : family_->crop_size);
    }

    Value geometry() const {
        if (family_ == nullptr) return unlike_any_fit(fmt::format("as {} resizes", type_));
        const Value& size = file_["size"];
        const std::optional<Extent> cut_out = cut();
        if (cut_out && (name_ == "perceiver" || !file_["do_resize"].value_or(true)))
            return unlike_any_fit("a crop of the photograph's own pixels");
        if (size.is_null() || !file_["do_resize"].value_or(true)) return Value::table();
        if (size.has("longest_edge") || size.has("max_height")) return unlike_any_fit("a limit on the longer side");

        bool by_edge = size.has("shortest_edge") || (size.is_number() && family_->number_is_edge);
        Extent resized = extent_of(size.has("shortest_edge") ? size["shortest_edge"] : size);
        if (file_["do_pad"].value_or(false) && file_.has("pad_size") &&
            extent_of(file_["pad_size"]) != cut_out.value_or(resized))
            return unlike_any_fit("padding to pad_size");

        if (name_ == "convnext") {
            if (cut_out.value_or(resized) != resized) return unlike_any_fit("two crops");
            return resized.height < 384 ? resizing(resized, "center-crop", file_["crop_pct"].value_or(0.875))
                                        : resizing(resized, "stretch", 1);
        }
        if (name_ == "poolformer") {
            by_edge = resized.height == resized.width;
            resized = divided(resized, file_["crop_pct"].value_or(0.9));
        }
        if (name_ == "levit" && by_edge) resized.height = resized.width = static_cast<int>(256.0 / 224 * resized.width);
        return fit_for(resized, by_edge, cut_out);
    }

    static Value fit_for(Extent resized, bool by_edge, std::optional<Extent> cut_out) {
        if (!cut_out) return resizing(resized, by_edge ? "shortest edge without a crop" : "stretch", 1);
        if (cut_out->height > resized.height || cut_out->width > resized.width)
            return resizing(*cut_out, "padding to crop_size", 1);
        // Fovea has one ratio for both sides. Each side allows a range of them, and the two may overlap.
        const double crop =
            std::min(crop_for(cut_out->height, resized.height), crop_for(cut_out->width, resized.width));
        if (divided(*cut_out, crop) != resized) return resizing(*cut_out, "a crop of another shape than the resize", 1);
        return resizing(*cut_out, by_edge ? "center-crop" : "stretch", crop);
    }

    Value interpolation() const {
        constexpr std::array names{"nearest", "lanczos", "bilinear", "bicubic", "area"};
        const int filter = file_["resample"].value_or(family_ == nullptr ? bilinear : family_->filter);
        return filter >= 0 && filter < std::ssize(names) ? names[filter] : fmt::format("PIL's filter {}", filter);
    }

    /// Version 5, and the "fast" processors before it, resize with torchvision; the others with Pillow.
    const char* resizer() const {
        const bool torchvision = (version_ >= 5 && !type_.ends_with("Pil")) || type_.ends_with("Fast");
        return torchvision ? "transformers" : "transformers-4";
    }

    /// Of a number, or of one for each channel.
    static double channel_of(const Value& values, std::size_t channel) {
        return (values.is_list() ? values.at(values.size() == 1 ? 0 : channel) : values).number();
    }

    /// Fovea's pixels are in 0..1, so each step goes into mean and std.
    Value normalisation() const {
        if (name_ == "pplcnet" || file_["do_flip_channel_order"].value_or(name_ == "mobilevit"))
            throw InputError("the model takes BGR images, and Fovea gives RGB\nexport it to ONNX with the flip inside, "
                             "into a folder without this file; or in Python give fovea.Model the processor");
        const bool rescales = file_["do_rescale"].value_or(true);
        const double scale = 255 * (rescales ? file_["rescale_factor"].value_or(1.0 / 255) : 1.0);
        const bool normalises = name_ != "mobilevit" && file_["do_normalize"].value_or(name_ != "rtdetr");
        // EfficientNet's may subtract 1 first, and divide by the std once more at the end.
        const double offset = rescales && file_["rescale_offset"].value_or(false) ? 1 : 0;
        const bool divides_again = file_["include_top"].value_or(name_ == "efficientnet");
        const Value& mean = file_["image_mean"];
        const Value& std = file_["image_std"];
        if ((normalises && mean.is_null()) || ((normalises || divides_again) && std.is_null())) return Value::table();

        Value means;
        Value stds;
        for (std::size_t c = 0; c < 3; ++c) {
            means.push(((normalises ? channel_of(mean, c) : 0) + offset) / scale);
            stds.push((normalises ? channel_of(std, c) : 1) * (divides_again ? channel_of(std, c) : 1) / scale);
        }
        return Value::table({{"mean", means}, {"std", stds}});
    }

    const Value& file_;
    std::string type_; ///< its class, as the file spells it
    long version_;     ///< the library's major one; 0 if unknown
    std::string name_;
    const Family* family_ = nullptr;
};

} // namespace

Value keys_of_image_processor(const Value& processor, const Value& config) {
    if (processor.has("data_config")) return keys_of_timm(processor["data_config"]);
    return Processor(processor, config).keys();
}

} // namespace fovea::weights
