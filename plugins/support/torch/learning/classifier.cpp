#include "torch/learning/classifier.hpp"

#include "torch/learning/mixed_precision.hpp"
#include "torch/learning/spinning.hpp"
#include "torch/learning/tensor_file.hpp"

#include <ATen/ops/cat.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

namespace fovea::learning {
namespace {

/// One logit z counts as (0, z), and one probability p as (1 - p, p).
at::Tensor as_logits(at::Tensor outputs, bool probabilities) {
    if (outputs.size(1) == 1)
        outputs = at::cat({probabilities ? outputs.neg().add(1) : at::zeros_like(outputs), outputs}, 1);
    return probabilities ? outputs.clamp_min(std::numeric_limits<float>::min()).log() : outputs;
}

template <class Number> at::Tensor copy_as(std::span<const Number> values, at::ScalarType type, c10::Device device) {
    return at::from_blob(const_cast<Number*>(values.data()), {std::ssize(values)},
                         c10::CppTypeToScalarType<Number>::value)
        .to(device, type, false, true);
}

} // namespace

Classifier::Classifier(Parts parts) : parts_(std::move(parts)) {
    if (parts_.training.trained) model(); // so that weights which cannot run are refused at once
}

const networks::NetworkModel& Classifier::model() const {
    if (!parts_.training.trained)
        throw InputError("this " + parts_.info.about + " has not been trained\ngive model.weights");
    if (!model_)
        model_.emplace(networks::NetworkModel::Parts{parts_.info, parts_.device,
                                                     parts_.learner->network(networks::Precision::float32)});
    return *model_;
}

void Classifier::drop_networks() {
    model_.reset();
    coarse_.clear();
}

std::vector<Arithmetic> Classifier::arithmetics() const {
    if (!parts_.device.is_cpu() || !parts_.learner->can_be_coarse()) return {};
    std::int64_t weights = 0;
    for (const auto& [name, tensor] : parts_.learner->tensors()) weights += tensor.numel();
    return networks::coarse_arithmetics(weights);
}

void Classifier::estimate(const std::string& arithmetic, ConstBatch images, std::span<float> outputs) const {
    const networks::NetworkModel& exact = model();
    std::shared_ptr<const networks::Network>& coarse = coarse_[arithmetic];
    if (!coarse) coarse = parts_.learner->network(networks::precision_named(arithmetic));
    exact.estimate(*coarse, images, outputs);
}

void Classifier::begin(const TrainingPlan& plan) {
    ModelInfo& info = parts_.info;
    if (!parts_.training.obstacle.empty()) throw InputError(parts_.training.obstacle);
    if (plan.classes.size() < 2) throw InputError("a classifier needs at least two classes");
    if (parts_.arithmetic == "int8")
        throw InputError("a network cannot learn in int8\nset model.arithmetic to \"bfloat16\", or leave it out");
    // A head without names answers for classes that are named after their places.
    if (info.classes.empty() && info.outputs > 1)
        for (int i = 0; i < info.outputs; ++i) info.classes.push_back(std::to_string(i));
    const bool answers_them =
        info.outputs == std::ssize(plan.classes) || (info.outputs == 1 && plan.classes.size() == 2);
    const bool keeps_head = parts_.training.trained && info.classes == plan.classes && answers_them &&
                            info.output != "score" && info.problem != "ordinal";
    info.problem.clear(); // it learns one softmax, whatever it was
    if (!keeps_head) {
        info.classes = plan.classes;
        info.outputs = static_cast<int>(plan.classes.size());
    }
    if (info.output != "probabilities") info.output = "logits";
    drop_networks();
    parts_.learner->begin(keeps_head ? std::nullopt : std::optional(info.outputs), plan.seed);
    parts_.training.trained = true;
    solver_.emplace(parts_.learner->weights(), plan);
    if (!plan.class_weights.empty()) class_weights_ = copy_as<double>(plan.class_weights, at::kFloat, parts_.device);
}

Losses Classifier::accumulate(const Examples& examples) {
    if (!solver_ || std::ssize(examples.labels) != examples.images.count)
        throw Error("a classifier learns after `begin`, and from a label for each image");
    const Spinning spinning;
    const c10::AutoGradMode recording(true);
    const networks::Normalisation normalisation(parts_.info.mean, parts_.info.std);
    at::Tensor images;
    if (!examples.d_images.empty()) images = networks::borrow(examples.images).to(parts_.device).requires_grad_();
    const at::Tensor input = images.defined() ? networks::normalised(images, normalisation)
                                              : networks::normalised(examples.images, normalisation, parts_.device);
    const at::Tensor outputs = [&] {
        const MixedPrecision mixed(parts_.device, parts_.arithmetic == "bfloat16");
        return parts_.learner->run(input, examples.seed).to(at::kFloat);
    }();
    const at::Tensor loss = at::cross_entropy_loss(as_logits(outputs, parts_.info.output == "probabilities"),
                                                   copy_as(examples.labels, at::kLong, parts_.device), class_weights_);
    solver_->accumulate(loss, false, images);
    if (images.defined()) networks::borrow(examples.d_images.data(), images.sizes()).copy_(images.grad());
    return {{"loss", loss.item<double>()}};
}

void Classifier::update(double rate) {
    drop_networks();
    solver_.value().update(rate);
}

std::string Classifier::checkpoint() const {
    return write_tensors(state());
}

void Classifier::load(std::string_view checkpoint) {
    drop_networks();
    fill_tensors(state(), checkpoint);
}

networks::Parameters Classifier::state() const {
    networks::Parameters state = parts_.learner->tensors();
    state.merge(solver_.value().state("solver."));
    return state;
}

} // namespace fovea::learning
