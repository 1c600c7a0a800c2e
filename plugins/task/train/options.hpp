#pragma once

#include "pipeline/decision.hpp"

namespace fovea::train {

struct Options {
    std::int64_t seed = 0;
    Value data;
    Value model;
    std::vector<Value> augmentation;
    pipeline::DecisionOptions decision;
    std::optional<int> epochs;
    int batch_size = 16;
    std::string solver = "adamw";
    std::optional<double> learning_rate;
    std::vector<double> betas;
    std::optional<double> weight_decay;
    std::string schedule = "constant";
    double warmup = 0;
    std::vector<double> split = {0.7, 0.15, 0.15};
    std::optional<int> folds;
    std::optional<int> fold;
    double checkpoint_seconds = 120;

    static void declare(Params<Options>& params);
    /// Throws an InputError at keys that contradict each other.
    void check() const;

    bool all_folds() const { return folds && !fold; }
    /// Whether a detector takes an image with this label for healthy. Without `decision.healthy`, it takes all.
    bool is_healthy(const std::string& label) const;
    /// The whole config of one of the folds.
    Value config_of_fold(int number) const;
};

} // namespace fovea::train
