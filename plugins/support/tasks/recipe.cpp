#include "tasks/recipe.hpp"

#include "tasks/pipeline/names.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea::recipe {
namespace {

bool are_class_weights(const Value& weights) {
    const auto usable = [](const Value& weight) { return weight.number() > 0 && std::isfinite(weight.number()); };
    return weights == "balanced" || (weights.is_table() && std::ranges::all_of(weights.items(), &Value::is_number) &&
                                     std::ranges::all_of(weights.items(), usable));
}

} // namespace

void Options::check() const {
    const double total = std::reduce(split.begin(), split.end());
    if (split.size() != 3 || split[0] <= 0 || (std::abs(total - 1) > 0.011 && std::abs(total - 100) > 1.1))
        throw InputError("task.split needs three shares that add up to 1 or 100, the first above 0\n"
                         "they are for train, validation and test, as in [0.7, 0.15, 0.15]");
    if (!betas.empty() && betas.size() != 2) throw InputError("task.betas needs two numbers, as in [0.9, 0.999]");
    if (!class_weights.is_null() && !are_class_weights(class_weights))
        throw InputError("task.class_weights is neither \"balanced\" nor a table of numbers above 0\n"
                         "name the classes, as in { dr = 2, normal = 1 }");
    if (worst_of > 1 && augmentation.empty())
        throw InputError("task.worst_of has nothing to draw from\nadd an [[augmentation]]");
    if (!monitor.empty() && !patience)
        throw InputError("task.monitor needs task.patience\nto keep the best epoch but never stop early, set that to "
                         "the number of epochs");
    if (patience && split[1] == 0)
        throw InputError("task.patience needs a validation part\nraise the second share of task.split");
    if (fold && *fold >= folds.value_or(0))
        throw InputError("task.fold must be less than task.folds\nfolds are counted from 0");
    if (decision.says_more_than_healthy())
        throw InputError(
            "training reads only `healthy` from [decision]\nleave out the rest; data.label_map merges labels");
}

bool Options::is_healthy(const std::string& label) const {
    return decision.healthy.empty() || pipeline::find_name(decision.healthy, label).has_value();
}

Value Options::config_of_fold(int number) const {
    Value task = Value::table({{"type", "train"}});
    Value config = Value::table({{"task", task}});
    for (const Value declared = parameters(); const Value& parameter : declared.items())
        if (const std::string& key = parameter["name"].text(); table.has(key) && table[key] != Value::list())
            (parameter.has("top_level") ? config : task).set(key, table[key]);
    return config.set("task", task.set("fold", number));
}

Value Options::parameters() {
    Params<Options> params;
    declare(params);
    return params.to_value()["parameters"];
}

} // namespace fovea::recipe
