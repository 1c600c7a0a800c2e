// How a model is trained: the keys that `train` reads, and that `compare` hands on to it.
#pragma once

#include "tasks/pipeline/decision.hpp"

namespace fovea::recipe {

struct Options : OptionsTable {
    std::int64_t seed = 0;
    Value data;
    Value model;
    std::vector<Value> augmentation;
    pipeline::DecisionOptions decision;
    std::optional<int> epochs;
    int batch_size = 16;
    int accumulation = 1;
    std::string solver = "adamw";
    std::optional<double> learning_rate;
    std::vector<double> betas;
    std::optional<double> weight_decay;
    std::string schedule = "constant";
    double warmup = 0;
    Value class_weights;
    int worst_of = 1;
    std::optional<int> patience;
    std::string monitor;
    std::vector<double> split = {0.7, 0.15, 0.15};
    std::optional<int> folds;
    std::optional<int> fold;
    double checkpoint_seconds = 120;

    /// `Own` is this struct, or one derived from it. `data` and `model` are required unless `optional`.
    template <class Own> static void declare(Params<Own>& params, bool optional = false);
    /// The declarations of these keys.
    static Value parameters();
    /// Throws an InputError at keys that contradict each other.
    void check() const;

    bool all_folds() const { return folds && !fold; }
    /// Whether a detector takes an image with this label for healthy. Without `decision.healthy`, it takes all.
    bool is_healthy(const std::string& label) const;
    /// The whole config of one of the folds.
    Value config_of_fold(int number) const;
};

template <class Own> void Options::declare(Params<Own>& params, bool optional) {
    params.add("seed", &Options::seed, "Seed of the split, new weights, the order and the augmentations").top_level();
    for (Param* input : {&params.plugin("data", &Options::data, "dataset", "The photographs").top_level(),
                         &params.plugin("model", &Options::model, "model", "The model to train").top_level()})
        if (!optional) input->required();
    params
        .plugins("augmentation", &Options::augmentation, "perturbation",
                 "Applied in order, each at a random point of its box")
        .top_level();
    params.add("decision", &Options::decision, "A detector learns from the labels in its `healthy`").top_level();
    params.add("epochs", &Options::epochs, "Passes over the training images; the model suggests it").range(1, 999'999);
    params.add("batch_size", &Options::batch_size, "Images that the model sees at once").range(1, 4096);
    params.add("accumulation", &Options::accumulation, "Batches whose gradients make one step").range(1, 4096);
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
    params.add("class_weights", &Options::class_weights,
               R"(Of each class in the loss: "balanced", or a table such as { dr = 2 }, where the rest weigh 1)");
    params
        .add("worst_of", &Options::worst_of,
             "Draw the augmentations this many times for each image, and learn from the most damaging")
        .range(1, 64);
    params
        .add("patience", &Options::patience,
             "Stop after this many epochs without a better validation figure, and keep the best epoch")
        .min(1);
    params.add("monitor", &Options::monitor, "That figure; by default a classifier's loss, or a detector's auc")
        .choices({"loss", "accuracy", "f1_weighted", "mcc", "auc"});
    params.add("split", &Options::split, "Shares of the parts train, validation and test").min(0);
    params.add("folds", &Options::folds, "Train this many models, each with another fold as its test part")
        .range(2, 100);
    params.add("fold", &Options::fold, "Train only this one of the folds, counted from 0").min(0);
    params.add("checkpoint_seconds", &Options::checkpoint_seconds, "Time between checkpoints").min(0);
}

} // namespace fovea::recipe
