#pragma once

#include "torch/networks/parameters.hpp"

#include <fovea/training.hpp>

namespace fovea::learning {

/// Adam, AdamW, or SGD with momentum, as PyTorch defines them.
class Solver {
public:
    /// Shares the tensors of `weights`, and has them record gradients from now on.
    Solver(const networks::Parameters& weights, TrainingPlan plan);

    /// Adds the gradient of `loss` with respect to these weights, and no others. `again` keeps the graph for the
    /// loss of another solver. `input`, if defined, gets its gradient too.
    void accumulate(const at::Tensor& loss, bool again = false, const at::Tensor& input = {});
    /// One step along the mean of the gradients accumulated since the last.
    void update(double rate);

    /// The tensors to put into a checkpoint, and to fill from one. Their names start with `prefix`.
    networks::Parameters state(const std::string& prefix) const;

private:
    void step_with_momentum(const std::vector<at::Tensor>& gradients, double rate);

    TrainingPlan plan_;
    std::vector<std::string> names_;
    std::vector<at::Tensor> weights_;
    std::vector<at::Tensor> means_;
    std::vector<at::Tensor> squares_; ///< empty for SGD
    at::Tensor steps_;
    int batches_ = 0;
};

} // namespace fovea::learning
