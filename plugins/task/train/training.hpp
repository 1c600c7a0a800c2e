#pragma once

#include "batch_loader.hpp"
#include "checkpoint.hpp"
#include "split.hpp"
#include "tasks/home/home.hpp"
#include "tasks/identity/provenance.hpp"

#include <chrono>

namespace fovea::train {

/// The training of one model. Besides an ImageRecorder's records it writes "split", "takes_diseased" if a detector
/// learns from diseased eyes too, "epoch/N", and last "result".
class Training {
public:
    /// Keeps a reference to `options`. Throws an InputError if the model cannot learn from this data.
    Training(Host host, const recipe::Options& options);

    std::vector<std::string> plan() const;
    std::vector<std::string> inspect();
    void run(Run run);

private:
    using Indices = std::vector<std::size_t>;

    TrainingPlan training_plan() const;
    void read_all(Run run);
    void divide(Run run);
    void conclude(Run run, int kept_epoch);
    void write_model(Run run, const std::optional<Range>& scale) const;

    // The loop, in loop.cpp.
    /// Returns the epoch, counted from 1, that the model is left at.
    int learn(Run run);
    void learn_epoch(Run run, Position& position);
    void learn_batch(Position& position, BatchLoader::Indices batch, ConstBatch images);
    std::vector<float> worst_draws(BatchLoader::Indices batch, ConstBatch draws) const;
    double rate_at(const Position& position) const;
    Value validate();

    bool is_healthy(std::size_t index) const { return options_->is_healthy(data_.items()[index].label); }
    bool takes_labels() const { return !suggested_.detector || suggested_.takes_diseased; }
    /// An image's class; for a detector, 1 if it is diseased.
    std::int32_t truth_of(std::size_t index) const;
    std::vector<std::int32_t> labels_of(BatchLoader::Indices indices) const;
    std::size_t images_in_step() const { return std::size_t{1} * options_->batch_size * options_->accumulation; }
    int epochs() const { return options_->epochs.value_or(suggested_.epochs); }

    Host host_;
    const recipe::Options* options_;
    pipeline::Data data_;
    pipeline::Predictor predictor_;
    Trainer trainer_;
    TrainingInfo suggested_;
    BatchLoader batch_loader_;
    std::vector<std::string> classes_;
    /// Places in the data. Unless it `takes_labels`, a model's `training_` are the train part's healthy images.
    Indices training_;
    Indices validation_;
    Indices test_;
    std::vector<std::vector<double>> healthy_colours_; ///< of those, for a detector
    pipeline::Provenance trained_on_;
    home::Photographs home_;
    std::chrono::steady_clock::time_point saved_; ///< when the latest checkpoint was
};

} // namespace fovea::train
