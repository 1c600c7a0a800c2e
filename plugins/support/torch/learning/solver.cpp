#include "torch/learning/solver.hpp"

#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

namespace fovea::learning {

Solver::Solver(const networks::Parameters& weights, TrainingPlan plan) : plan_(std::move(plan)) {
    if (plan_.solver != "adamw" && plan_.solver != "adam" && plan_.solver != "sgd")
        throw InputError("the model has no solver \"" + plan_.solver + "\"\nuse adamw, adam or sgd");
    for (const auto& [name, weight] : weights) {
        names_.push_back(name);
        means_.push_back(at::zeros_like(weight));
        if (plan_.solver != "sgd") squares_.push_back(at::zeros_like(weight));
        weights_.push_back(weight.requires_grad_());
    }
    steps_ = means_.at(0).new_zeros({1});
}

void Solver::accumulate(const at::Tensor& loss, bool again, const at::Tensor& input) {
    std::vector<at::Tensor> wanted = weights_;
    if (input.defined()) wanted.push_back(input);
    loss.backward({}, again, false, wanted);
    ++batches_;
}

void Solver::update(double rate) {
    if (batches_ == 0) return;
    const c10::AutoGradMode recording(false);
    std::vector<at::Tensor> gradients;
    gradients.reserve(weights_.size());
    for (const at::Tensor& weight : weights_) {
        // Autograd lays a gradient out as its weight is, which the fused steps rely on.
        gradients.push_back(weight.grad().defined() ? weight.grad() : at::zeros_like(weight));
        if (batches_ > 1) gradients.back().div_(batches_);
        weight.mutable_grad().reset();
    }
    batches_ = 0;
    steps_.add_(1);

    constexpr double epsilon = 1e-8;
    const std::vector steps(weights_.size(), steps_);
    if (plan_.solver == "sgd") step_with_momentum(gradients, rate);
    else if (plan_.solver == "adam")
        at::_fused_adam_(weights_, gradients, means_, squares_, {}, steps, rate, plan_.betas.at(0), plan_.betas.at(1),
                         plan_.weight_decay, epsilon, false, false);
    else
        at::_fused_adamw_(weights_, gradients, means_, squares_, {}, steps, rate, plan_.betas.at(0), plan_.betas.at(1),
                          plan_.weight_decay, epsilon, false, false);
}

void Solver::step_with_momentum(const std::vector<at::Tensor>& gradients, double rate) {
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        means_[i].mul_(plan_.betas.at(0)).add_(gradients[i].add_(weights_[i], plan_.weight_decay));
        weights_[i].add_(means_[i], -rate);
    }
}

networks::Parameters Solver::state(const std::string& prefix) const {
    networks::Parameters state{{prefix + "steps", steps_}};
    for (std::size_t i = 0; i < means_.size(); ++i) state.emplace(prefix + names_[i] + ".mean", means_[i]);
    for (std::size_t i = 0; i < squares_.size(); ++i) state.emplace(prefix + names_[i] + ".square", squares_[i]);
    return state;
}

} // namespace fovea::learning
