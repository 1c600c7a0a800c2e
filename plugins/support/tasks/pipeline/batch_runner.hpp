#pragma once

#include "tasks/images/stages.hpp"
#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

/// What the model, behind its quality check, made of one image. The margin is the greater of the true answer's and
/// the check's, so at or below 0 the answer is changed and the check has let that pass.
struct Outcome {
    double margin = undefined;
    int answer = 0;           ///< the true one, if `rejected`
    bool rejected = false;    ///< by the check
    double value = undefined; ///< of the decision's quantity
};

/// Puts batches of photographs, clean or perturbed, to a setup's model and to its quality check.
class BatchRunner {
public:
    /// One place in a batch. Without a perturbation, it is the photograph as taken.
    struct Query {
        const Loaded* image;
        const Perturbation* perturbation = nullptr;
        std::span<const double> theta = {};
        std::uint64_t seed = 0;
    };

    /// What the model, and then any check, saw and gave at one place of a batch.
    struct Observation {
        std::vector<Picture> pictures = {};
        std::vector<std::vector<float>> outputs = {};
        bool alone = false; ///< in its batch
    };

    /// `at_camera`: some perturbation acts before the fit.
    BatchRunner(Setup& setup, bool at_camera);

    /// How the photographs must be loaded.
    const Fits& fits() const { return fits_; }

    /// The functions below take a place in this batch, and hold until the next. The check is always in float32.
    void run(std::span<const Query> batch, const std::string& arithmetic = float32);

    std::span<const float> outputs(std::size_t place) const;
    /// A mask of the reference is moved as the picture was. Many threads may call it at once.
    Outcome judge(std::size_t place, const Reference& reference) const;
    /// A mask of the clean picture, on the picture at this place.
    imaging::Mask moved(std::size_t place, const imaging::Mask& mask) const;
    /// A Grading, for the record of an image. Null without a check.
    Value grading(std::size_t place) const;

    Observation observation(std::size_t place) const;
    /// For a query that was made before: throws an InputError unless it has come out the same.
    void require_same(std::size_t place, const Observation& before) const;
    /// Makes a query again and again, for at most `seconds`, to expose a model or a perturbation that is random only
    /// now and then. That ends the last batch.
    void repeat(const Query& query, double seconds);

private:
    Setup* setup_;
    Fits fits_;
    std::vector<const Predictor*> predictors_; ///< the model's, and then any check's
    std::vector<const std::string*> names_;
    std::vector<const Perturbation*> perturbations_;
    std::vector<Picture> for_check_;
    std::vector<Picture> origins_; ///< empty where nothing has moved
};

} // namespace fovea::pipeline
