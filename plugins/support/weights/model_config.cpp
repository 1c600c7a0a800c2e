#include "weights/model_config.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"
#include "weights/image_processor.hpp"
#include "weights/preprocessor.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::weights {
namespace fs = std::filesystem;
namespace {

constexpr const char* where_keys_are = "`fovea describe resnet` says what it takes";
constexpr const char* other_fits = "with model.size and model.crop it may come close. For the very same pixels, give "
                                   "fovea.Model your own `preprocess` in Python";

Value read_table(const fs::path& file) {
    if (!fs::exists(file)) return {};
    Value table = files::parse_json(files::read_bytes(file), file.string());
    if (!table.is_table()) throw InputError(fmt::format("{} is not a JSON object", file.string()));
    return table;
}

bool is_allowed(const Value& value, const Value& declaration, const std::string& type) {
    if (declaration.has("choices")) return std::ranges::count(declaration["choices"].items(), value) > 0;
    if (type == "text") return value.is_text();
    if (type == "plugin") return value.is_table();
    if (type == "integer" ? value.type() != FOVEA_INTEGER : !value.is_number()) return false;
    const double number = value.number();
    return number >= declaration["min"].value_or(number) && number <= declaration["max"].value_or(number);
}

/// Holds a file's value to the declaration that the user's values are held to. One item may stand for a list.
Value checked(const Value& value, const Value& declaration) {
    const bool list = declaration.has("of");
    const std::string type = (list ? declaration["of"] : declaration)["type"].text();
    Value items;
    for (const Value& given : list&& value.is_list() ? value.items() : std::vector{value}) {
        const Value item = type == "text" && given.is_number() ? Value(files::write_json(given)) : given;
        if (!is_allowed(item, declaration, type))
            throw InputError(fmt::format("Fovea cannot use {0} = {1}\ngive model.{0} in the config; {2}",
                                         declaration["name"].text(), files::write_json(given),
                                         declaration["name"] == "fit" ? other_fits : where_keys_are));
        items.push(item);
    }
    return list ? items : items.at(0);
}

/// The keys of ModelOptions, each from the first place that gives it.
class Keys {
public:
    explicit Keys(const ModelOptions& options)
        : found_(Value::table({{"classes", unless_empty(options.classes)},
                               {"size", unless_empty(options.size)},
                               {"mean", unless_empty(options.mean)},
                               {"std", unless_empty(options.std)},
                               {"fit", unless_empty(options.fit)},
                               {"interpolation", unless_empty(options.interpolation)},
                               {"crop", options.crop},
                               {"output", unless_empty(options.output)},
                               {"resizer", unless_empty(options.resizer)},
                               {"problem", unless_empty(options.problem)},
                               {"filter", unless_empty(options.filter)}})) {}

    void add(const fs::path& file, const std::function<Value()>& read) try {
        const Value keys = read();
        for (const Value& declaration : declarations_.items()) {
            const std::string& name = declaration["name"].text();
            // A crop that was meant for another fit would cut off the edge of the retina. `fit` is declared first.
            if (name == "crop" && found_["fit"] == "fundus" && keys["fit"] != "fundus") continue;
            if (keys.has(name) && !found_.has(name)) found_.set(name, checked(keys[name], declaration));
        }
    } catch (const Error& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }

    bool has(const char* key) const { return found_.has(key); }
    bool may_be(const char* key, const Value& value) const { return !has(key) || found_[key] == value; }
    ModelInfo info() const { return ModelInfo::from_value(found_); }

private:
    template <class T> static Value unless_empty(const T& value) { return value.empty() ? Value() : Value(value); }

    Value declarations_ = detail::parameters_of<ModelOptions>();
    Value found_;
};

void spread_over_channels(std::vector<double>& values, const char* name) {
    if (values.size() == 1) values = {values[0], values[0], values[0]};
    if (values.size() != 3)
        throw InputError(fmt::format("model.{} has {} values\ngive one, or three for R, G and B", name, values.size()));
}

/// ImageNet has two classes named "crane". In a file the second gets its index; from the user it is a slip.
void separate_names(std::vector<std::string>& classes, bool given) {
    std::set<std::string> seen;
    for (std::size_t i = 0; i < classes.size(); ++i) {
        if (seen.insert(classes[i]).second) continue;
        if (given)
            throw InputError(
                fmt::format("model.classes names \"{}\" twice\nto merge classes, use decision.groups", classes[i]));
        classes[i] += fmt::format(" ({})", i);
    }
}

} // namespace

Value read_config(const fs::path& folder) {
    return read_table(folder / "config.json");
}

ModelConfig::ModelConfig(const fs::path& folder, const ModelOptions& options, const Value& arguments)
    : file_(folder / "config.json"), classes_given_(!options.classes.empty()), raw_(read_config(folder)) {
    Keys keys(options);
    keys.add(file_, [&] { return raw_; });
    const bool problem_given = keys.has("problem");
    const fs::path processor_file = folder / "preprocessor_config.json";
    if (const Value processor = read_table(processor_file); !processor.is_null())
        keys.add(processor_file, [&] { return keys_of_image_processor(processor, raw_); });
    keys.add(file_, [&] { return keys_of_timm(raw_); });
    keys.add(file_, [&] { return keys_of_transformers(raw_); });
    keys.add(folder, [&] { return keys_of_retfound(arguments, keys.may_be("fit", "center-crop")); });
    info_ = keys.info();
    if (info_.output == "score" && !problem_given) info_.problem.clear();
}

ModelConfig::ModelConfig(const ModelOptions& options) : classes_given_(true), info_(Keys(options).info()) {}

ModelInfo ModelConfig::finish(const ModelInfo& found) const {
    ModelInfo info = info_;
    info.outputs = found.outputs;
    info.hash = found.hash;
    info.about = found.about;
    info.alternatives = found.alternatives;
    if (info.output.empty()) info.output = found.output;
    if (info.size.area() == 0) info.size = found.size;

    if (info.mean.empty() || info.std.empty())
        throw InputError(fmt::format(
            "the model's normalisation is unknown: {}\n"
            "give model.mean and model.std as in training: ImageNet's are [0.485,0.456,0.406] "
            "and [0.229,0.224,0.225]; 0 and 1 leave pixels in 0..1, and 0 and 0.00392157 give 0..255",
            raw_.is_null() ? "there is no config.json beside the weights" : file_.string() + " gives no mean and std"));
    if (info.size.area() == 0)
        throw InputError(fmt::format("the model's input size is unknown: {} gives none\n"
                                     "give model.size as in training, such as 224",
                                     file_.string()));
    spread_over_channels(info.mean, "mean");
    spread_over_channels(info.std, "std");

    // One output may stand for two classes, or for any number between cuts, and ordinal outputs for one grade more.
    // A mask has a class for each channel. The decision step checks that.
    const bool one_each = info.outputs > 1 && info.problem != "ordinal" && info.output != "mask";
    if (one_each && !info.classes.empty() && std::ssize(info.classes) != info.outputs)
        throw InputError(
            fmt::format("the model has {} outputs, but {} names {} classes\n"
                        "give model.classes, with one name for each output, in order{}",
                        info.outputs, classes_given_ ? "model.classes" : file_.string(), info.classes.size(),
                        std::ssize(info.classes) == info.outputs + 1
                            ? "; or if each output says that a grade is reached, set model.problem = \"ordinal\""
                            : ""));
    separate_names(info.classes, classes_given_);
    return info;
}

} // namespace fovea::weights
