#pragma once

#include "tasks/images/stages.hpp"
#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

/// What the model, behind its quality check, made of one image. The margin is the greater of the true answer's and
/// the check's, so at or below 0 the answer is changed and the check has let that pass.
struct Outcome {
    double margin = undefined;
    int answer = 0;        ///< the true one, if `rejected`
    bool rejected = false; ///< by the check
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

    /// `at_camera`: some perturbation acts before the fit.
    BatchRunner(Setup& setup, bool at_camera);

    /// How the photographs must be loaded.
    const Fits& fits() const { return fits_; }

    /// The functions below take a place in this batch, and hold until the next.
    void run(std::span<const Query> batch);

    std::span<const float> outputs(std::size_t place) const;
    Outcome judge(std::size_t place, int truth) const;
    /// A Grading, for the record of an image. Null without a check.
    Value grading(std::size_t place) const;

private:
    Setup* setup_;
    Fits fits_;
    std::vector<const std::string*> names_;
    std::vector<Picture> for_check_;
};

} // namespace fovea::pipeline
