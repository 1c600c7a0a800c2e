// The keys that every plugin of a kind takes. The host adds them to each declaration, and whoever uses the
// plugin applies them. A plugin that wants to see them derives its Options from the struct of its kind.
#pragma once

#include <fovea/params.hpp>

namespace fovea {

struct ModelOptions {
    std::vector<std::string> classes;
    std::vector<int> size;
    std::vector<double> mean;
    std::vector<double> std;
    std::string fit;
    std::string interpolation;
    std::optional<double> crop;
    std::string output;
    std::vector<Value> filter;
    std::string resizer;
    std::string problem;
    std::string arithmetic;

    template <class Options> static void declare_shared(Params<Options>& params) {
        using Self = ModelOptions;
        params.add("classes", &Self::classes, "Names of the outputs, in order");
        params.add("size", &Self::size, "Input size in pixels: one number, or height and width").range(1, 8192);
        params.add("mean", &Self::mean, "Subtracted from R, G and B, which are in 0..1");
        params.add("std", &Self::std, "Then divides R, G and B").min(1e-6);
        params.add("fit", &Self::fit, "How a photograph is brought to the input size")
            .choices({"stretch", "center-crop", "fundus"});
        params.add("interpolation", &Self::interpolation, "The filter that resizes it")
            .choices({"bilinear", "bicubic", "nearest", "area", "lanczos"});
        params.add("resizer", &Self::resizer, "The library whose resizing and cropping the model was trained with")
            .choices({"pillow", "opencv", "torch", "transformers", "transformers-4"});
        params.add("crop", &Self::crop, "Resize to size / crop, then cut out the centre").range(0.1, 1.0);
        params.add("output", &Self::output, "What the outputs are")
            .choices({"logits", "probabilities", "score", "mask"});
        params
            .add("problem", &Self::problem,
                 "One softmax, a sigmoid for each class, or a sigmoid for each grade reached")
            .choices({"multi-class", "multi-label", "ordinal"});
        params.plugins("filter", &Self::filter, "perturbation", "Applied to every image just before the model");
        params
            .add("arithmetic", &Self::arithmetic,
                 "What a search explores in, or training uses; auto if not given. Answers are always float32's")
            .choices({"auto", "float32", "bfloat16", "int8"});
    }
};

/// A part of the split that a `train` run made.
struct SplitOptions {
    std::filesystem::path run;
    std::vector<std::string> part;

    static void declare(Params<SplitOptions>& params) {
        params.add("run", &SplitOptions::run, "The folder of a train run").required();
        params.add("part", &SplitOptions::part, "One part, or several")
            .choices({"train", "validation", "test"})
            .required();
    }
};

struct DatasetOptions {
    std::optional<std::int64_t> sample;
    std::string on_error = "stop";
    std::map<std::string, std::string> label_map;
    std::optional<SplitOptions> split;
    std::optional<std::int64_t> sample_seed;

    template <class Options> static void declare_shared(Params<Options>& params) {
        using Self = DatasetOptions;
        params.add("sample", &Self::sample, "Use only this many images, chosen by the seed and their names").min(1);
        params.add("sample_seed", &Self::sample_seed, "Chooses the `sample`; `seed` if not given");
        params.add("on_error", &Self::on_error, "At an unreadable image: stop, or list it and go on")
            .choices({"stop", "skip"});
        params.add("label_map", &Self::label_map, "Renames or merges labels: { mild = \"dr\" }");
        params.add("split", &Self::split, R"(Use only a part of a train run's split: { run = "DIR", part = "test" })");
    }
};

struct PerturbationOptions {
    std::string name;
    std::optional<double> probability;
    std::string stage = {};

    template <class Options> static void declare_shared(Params<Options>& params) {
        params.add("name", &PerturbationOptions::name, "What the results call it, if not by its type");
        params
            .add("probability", &PerturbationOptions::probability,
                 "As an augmentation: the share of images that get it; 1 if not given")
            .range(0, 1);
        params
            .add("stage", &PerturbationOptions::stage,
                 "Before the photograph is fitted to the model, or after; if not given, camera for a camera fault and "
                 "model for the rest")
            .choices({"camera", "model"});
    }
};

struct OptimizerOptions {
    std::int64_t max_queries = 3000;
    std::string name;

    template <class Options> static void declare_shared(Params<Options>& params) {
        params.add("max_queries", &OptimizerOptions::max_queries, "Most points that one search may ask for").min(1);
        params.add("name", &OptimizerOptions::name, "What the results call it, if not by its type");
    }
};

struct CalibratorOptions {
    std::optional<double> prevalence;
    std::filesystem::path fitted;

    template <class Options> static void declare_shared(Params<Options>& params) {
        using Self = CalibratorOptions;
        params.add("prevalence", &Self::prevalence, "Share of diseased eyes where it is used, if not as in the fit")
            .range(1e-9, 1 - 1e-9);
        params.add("fitted", &Self::fitted, "The calibrator.json that a calibrate run wrote");
    }
};

struct ExplainerOptions {
    std::string name;

    template <class Options> static void declare_shared(Params<Options>& params) {
        params.add("name", &ExplainerOptions::name, "What the results call it, if not by its type");
    }
};

/// Reads a kind's shared keys from a plugin's table.
template <class Shared> Shared read_shared(const Value& table) {
    Params<Shared> params;
    Shared::declare_shared(params);
    return params.read(table);
}

namespace detail {
template <class Shared> Value parameters_of() {
    Params<Shared> params;
    Shared::declare_shared(params);
    return params.to_value()["parameters"];
}
} // namespace detail

/// The declarations of the keys that the plugins of `kind` share. As a template, it is compiled only where it is used.
template <class = void> Value shared_parameters(std::string_view kind) {
    if (kind == "model") return detail::parameters_of<ModelOptions>();
    if (kind == "dataset") return detail::parameters_of<DatasetOptions>();
    if (kind == "perturbation") return detail::parameters_of<PerturbationOptions>();
    if (kind == "optimizer") return detail::parameters_of<OptimizerOptions>();
    if (kind == "calibrator") return detail::parameters_of<CalibratorOptions>();
    if (kind == "explainer") return detail::parameters_of<ExplainerOptions>();
    return Value::list();
}

/// Whether the host hashes the files that the `path` parameters of this kind name. A task records the hashes of its
/// weights, images and calibrator itself, and a report is made anew.
inline bool host_watches_paths(std::string_view kind) {
    return kind == "perturbation" || kind == "optimizer" || kind == "explainer";
}

/// A run's stored config, with each change taken from `now` that leaves its finished records valid: one that stopped
/// at an unreadable image may go on without it.
inline Value with_resumable_changes(Value stored, const Value& now) {
    if (stored["data"]["on_error"] == "stop" && now["data"]["on_error"] == "skip")
        stored.set("data", Value(stored["data"]).set("on_error", "skip"));
    return stored;
}

} // namespace fovea
