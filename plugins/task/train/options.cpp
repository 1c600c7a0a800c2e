#include "options.hpp"

#include "pipeline/names.hpp"

#include <cmath>
#include <numeric>

namespace fovea::train {

void Options::declare(Params<Options>& params) {
    params.add("seed", &Options::seed, "Seed of the split, new weights, the order and the augmentations").top_level();
    params.plugin("data", &Options::data, "dataset", "The photographs").top_level().required();
    params.plugin("model", &Options::model, "model", "The model to train").top_level().required();
    params
        .plugins("augmentation", &Options::augmentation, "perturbation",
                 "Applied in order, each at a random point of its box")
        .top_level();
    params.add("decision", &Options::decision, "A detector learns from the labels in its `healthy`").top_level();
    params.add("epochs", &Options::epochs, "Passes over the training images; the model suggests it").range(1, 999'999);
    params.add("batch_size", &Options::batch_size, "Images in a step").range(1, 4096);
    params.add("solver", &Options::solver, "How gradients move the weights").choices({"adamw", "adam", "sgd"});
    params.add("learning_rate", &Options::learning_rate, "At its highest; the model suggests it").min(0);
    params
        .add("betas", &Options::betas, "Adam's two decay rates, the first also SGD's momentum; the model suggests them")
        .range(0, 0.999999);
    params
        .add("weight_decay", &Options::weight_decay, "The model suggests it; else 0.01 for adamw and 0 for the others")
        .min(0);
    params.add("schedule", &Options::schedule, "The learning rate after the warm-up").choices({"constant", "cosine"});
    params.add("warmup", &Options::warmup, "Epochs over which the learning rate rises from 0").min(0);
    params.add("split", &Options::split, "Shares of the parts train, validation and test").min(0);
    params.add("folds", &Options::folds, "Train this many models, each with another fold as its test part")
        .range(2, 100);
    params.add("fold", &Options::fold, "Train only this one of the folds, counted from 0").min(0);
    params.add("checkpoint_seconds", &Options::checkpoint_seconds, "Time between checkpoints").min(0);
}

void Options::check() const {
    const double total = std::reduce(split.begin(), split.end());
    if (split.size() != 3 || split[0] <= 0 || (std::abs(total - 1) > 0.011 && std::abs(total - 100) > 1.1))
        throw InputError("task.split needs three shares that add up to 1 or 100, the first above 0\n"
                         "they are for train, validation and test, as in [0.7, 0.15, 0.15]");
    if (!betas.empty() && betas.size() != 2) throw InputError("task.betas needs two numbers, as in [0.9, 0.999]");
    if (fold && *fold >= folds.value_or(0))
        throw InputError("task.fold must be less than task.folds\nfolds are counted from 0");
    if (!decision.groups.empty() || decision.threshold || !decision.select.empty() || !decision.cuts.empty())
        throw InputError(
            "training reads only `healthy` from [decision]\nleave out the rest; data.label_map merges labels");
}

bool Options::is_healthy(const std::string& label) const {
    return decision.healthy.empty() || pipeline::find_name(decision.healthy, label).has_value();
}

Value Options::config_of_fold(int number) const {
    const auto given = [](const auto& list) { return list.empty() ? Value() : Value(list); };
    const Value task = Value::table({{"type", "train"},
                                     {"epochs", epochs},
                                     {"batch_size", batch_size},
                                     {"solver", solver},
                                     {"learning_rate", learning_rate},
                                     {"betas", given(betas)},
                                     {"weight_decay", weight_decay},
                                     {"schedule", schedule},
                                     {"warmup", warmup},
                                     {"split", split},
                                     {"folds", folds},
                                     {"fold", number},
                                     {"checkpoint_seconds", checkpoint_seconds}});
    return Value::table({{"seed", seed},
                         {"task", task},
                         {"data", data},
                         {"model", model},
                         {"augmentation", given(augmentation)},
                         {"decision", Value::table({{"healthy", given(decision.healthy)}})}});
}

} // namespace fovea::train
