#pragma once

#include "checkpoint.hpp"
#include "feed.hpp"
#include "split.hpp"

namespace fovea::train {

/// The training of one model. Besides a Ledger's records it writes "split", "epoch/N", and last "result".
class Session {
public:
    /// Keeps a reference to `options`. Throws an InputError if the model cannot learn from this data.
    Session(Host host, const Options& options);

    std::vector<std::string> plan() const;
    std::vector<std::string> inspect();
    void run(Run run);

private:
    using Indices = std::vector<std::size_t>;

    void check_labels() const;
    std::vector<std::string> classes() const;
    TrainingPlan training_plan() const;
    double rate_at(const Position& position, std::size_t images) const;

    void read_all(Run run);
    void divide(Run run);
    void learn(Run run);
    void step(Position& position, Feed::Indices batch, ConstBatch images);
    Value validate();
    void conclude(Run run);
    void write_model(Run run, const std::optional<Range>& scale) const;

    bool is_healthy(std::size_t index) const { return options_->is_healthy(data_.items()[index].label); }
    std::int32_t class_of(std::size_t index) const;
    int epochs() const { return options_->epochs.value_or(suggested_.epochs); }

    Host host_;
    const Options* options_;
    pipeline::Data data_;
    pipeline::Predictor predictor_;
    Trainer trainer_;
    TrainingInfo suggested_;
    Feed feed_;
    std::vector<std::string> classes_;
    /// Places in the data. A detector's `training_` are the healthy images of the train part.
    Indices training_;
    Indices validation_;
    Indices test_;
    std::string trained_on_; ///< a hash a line
};

} // namespace fovea::train
