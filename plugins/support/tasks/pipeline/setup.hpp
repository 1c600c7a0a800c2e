#pragma once

#include "tasks/decision/detector.hpp"
#include "tasks/decision/mask_coding.hpp"
#include "tasks/pipeline/data.hpp"
#include "tasks/pipeline/label_checks.hpp"
#include "tasks/pipeline/predictor.hpp"
#include "tasks/pipeline/quality.hpp"

namespace fovea::pipeline {

/// The keys of every task that runs a model over data. A task's Options derive from this.
struct SetupOptions {
    std::int64_t seed = 0;
    Value data;
    Value model;
    Value calibrator;
    DecisionOptions decision;
    int batch_size = 16;

    template <class Options> static void declare_setup(Params<Options>& params) {
        using Self = SetupOptions;
        params.add("seed", &Self::seed, "Seed of every random choice").top_level();
        params.plugin("data", &Self::data, "dataset", "The photographs").top_level().required();
        params.plugin("model", &Self::model, "model", "The model under test").top_level().required();
        params
            .plugin("calibrator", &Self::calibrator, "calibrator",
                    "A fitted one gives the model its threshold and probabilities")
            .top_level();
        params.add("decision", &Self::decision, "How the model's outputs become its answer").top_level();
        params.add("batch_size", &Self::batch_size, "Images that the model sees at once").range(1, 4096);
    }
};

/// What a task does with labels.
enum class Labels {
    any,     ///< shows them, whether the model knows them or not
    known,   ///< judges by them, so the model must know each; there may be none at all
    required ///< as `known`, and there must be some
};

/// Whether a task can judge a mask, or a number by how far it moves.
enum class Quantities { refused, judged };

/// The data, the model and the decision of a run, created and tested against each other.
struct Setup {
    Setup(Host host, const SetupOptions& options, Labels labels, const QualityOptions& check = {},
          Quantities quantities = Quantities::refused);

    /// Notes what a calibrator saw. Throws an InputError that names `file` if it was fitted to another system than
    /// this model under the decision `sides`.
    void admit(const Fitted& fitted, const Decision& sides, const std::string& file);

    /// A line each for the data, the model, the decision and any quality check.
    std::vector<std::string> plan() const;

    Data data;
    Predictor predictor;
    std::optional<Fitted> calibrator;
    Decision decision;
    std::optional<decision::MaskCoding> mask_coding; ///< if the model gives masks
    std::optional<QualityCheck> quality;
    Provenance trained_on;
    Provenance calibrated_on;
};

/// Throws an InputError if the model has yet to be trained.
ModelInfo info_of_trained(const Model& model);

} // namespace fovea::pipeline
