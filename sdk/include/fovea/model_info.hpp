#pragma once

#include <fovea/image.hpp>
#include <fovea/shared_options.hpp>

namespace fovea {

/// What a model takes and gives. Text and lists are empty where the model does not know.
struct ModelInfo {
    int outputs = 0; ///< how many numbers an image gives
    Extent size = {};
    std::vector<std::string> classes = {};
    std::string output = {};        ///< logits, probabilities or score
    std::string fit = {};           ///< stretch, center-crop or fundus
    std::string interpolation = {}; ///< bilinear, bicubic, nearest, area or lanczos
    double crop = 1;
    std::vector<Value> filter = {}; ///< tables of perturbations without parameters
    std::vector<double> mean = {};  ///< the model normalises by itself; these say how
    std::vector<double> std = {};
    std::string hash = {};    ///< of the weights, so that a resumed run notices a change
    std::string about = {};   ///< the architecture, in a few words
    std::string resizer = {}; ///< pillow, opencv, torch, transformers or transformers-4
    std::string problem = {}; ///< multi-class, multi-label or ordinal
    /// Other ways in which the weights might be meant, each a table of the model's keys. `task.expect` tries them.
    std::vector<Value> alternatives = {};

    /// What the config says wins over what the model's files say.
    void override_with(const ModelOptions& options) {
        const auto take = [](auto& field, const auto& given) {
            if (!given.empty()) field = given;
        };
        take(classes, options.classes);
        take(output, options.output);
        take(fit, options.fit);
        take(interpolation, options.interpolation);
        take(resizer, options.resizer);
        take(problem, options.problem);
        take(filter, options.filter);
        take(mean, options.mean);
        take(std, options.std);
        crop = options.crop.value_or(crop);
        if (options.size.size() > 2) throw InputError("model.size is one number, or [height, width]");
        if (!options.size.empty()) size = {options.size.front(), options.size.back()};
    }

    Value to_value() const {
        return Value::table({{"outputs", outputs},
                             {"size", Value::list({size.height, size.width})},
                             {"classes", classes},
                             {"output", output},
                             {"fit", fit},
                             {"interpolation", interpolation},
                             {"crop", crop},
                             {"filter", filter},
                             {"mean", mean},
                             {"std", std},
                             {"hash", hash},
                             {"about", about},
                             {"resizer", resizer},
                             {"problem", problem},
                             {"alternatives", alternatives.empty() ? Value() : Value(alternatives)}});
    }

    static ModelInfo from_value(const Value& value) {
        ModelInfo info{.outputs = value["outputs"].value_or(0),
                       .hash = value["hash"].value_or(""),
                       .about = value["about"].value_or(""),
                       .alternatives = value["alternatives"].items()};
        info.override_with(read_shared<ModelOptions>(value));
        return info;
    }
};

/// What a map shows; see `fovea_map`.
struct MapInfo {
    std::string about = {};
    std::optional<Range> scale = {}; ///< without one, each map is drawn on its own

    FOVEA_RECORD(MapInfo, about, scale)
};

/// One in which a model can estimate its outputs; see `fovea_estimate`.
struct Arithmetic {
    std::string name;
    bool quicker = false; ///< than float32, on this machine

    FOVEA_RECORD(Arithmetic, name, quicker)
};

/// A layer whose activation a model can give; see `fovea_features`.
struct Layer {
    std::string name;
    int channels = 0;
    Extent extent = {};
    bool for_features = false;
    bool for_maps = false;

    /// How many numbers one image gives.
    std::size_t size() const { return static_cast<std::size_t>(channels) * extent.area(); }

    Value to_value() const {
        return Value::table({{"name", name},
                             {"shape", Value::list({channels, extent.height, extent.width})},
                             {"for_features", for_features},
                             {"for_maps", for_maps}});
    }

    static Layer from_value(const Value& value) {
        const auto shape = value["shape"].as<std::vector<int>>();
        return {value["name"].text(),
                shape.at(0),
                {shape.at(1), shape.at(2)},
                value["for_features"].value_or(false),
                value["for_maps"].value_or(false)};
    }
};

} // namespace fovea
