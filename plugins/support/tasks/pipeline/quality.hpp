// [quality]: a model that stands before the model under test, and rejects photographs that cannot be graded.
#pragma once

#include "tasks/pipeline/decision.hpp"
#include "tasks/pipeline/predictor.hpp"

namespace fovea::pipeline {

/// The [quality_decision] table: how the check's outputs become its answer.
struct QualityDecision {
    std::vector<std::string> gradable;
    std::optional<double> threshold;

    static void declare(Params<QualityDecision>& params);
};

/// The keys of every task that obeys a quality check. A task's Options derive from this.
struct QualityOptions {
    Value quality;
    std::optional<QualityDecision> quality_decision;

    template <class Options> static void declare_quality(Params<Options>& params) {
        using Self = QualityOptions;
        params
            .plugin("quality", &Self::quality, "model",
                    "A check that rejects photographs before the model sees them, such as type = \"gradability\"")
            .top_level();
        params.add("quality_decision", &Self::quality_decision, "How the check's outputs become its answer")
            .top_level();
    }
};

class QualityCheck {
public:
    /// Throws an InputError unless it is clear which of the model's answers pass.
    QualityCheck(Host host, const QualityOptions& options);

    Predictor& predictor() { return predictor_; }
    const Predictor& predictor() const { return predictor_; }

    /// How far rejection leads for one image of the predictor's last batch. At or below 0 the image passes.
    double margin(std::size_t index, const std::string& image) const;

    /// "gradability (fitted to DeepDRiD); 224x224, fundus, bilinear; rejects above a probability of 0.5".
    std::string description() const;
    /// For the run's records: all that the check's answers depend on, beyond the config.
    Value to_value() const;

private:
    Predictor predictor_;
    Decision decision_;
    double threshold_;
};

} // namespace fovea::pipeline
