#pragma once

#include "torch/learning/solver.hpp"
#include "torch/networks/network_model.hpp"
#include "torch/networks/precision.hpp"

namespace fovea::learning {

/// An architecture with its weights, in the form that training moves.
class Learner {
public:
    virtual ~Learner() = default;

    /// Draws every weight if there are none yet, and a head of so many outputs if `new_head` is given.
    virtual void begin(std::optional<int> new_head, std::uint64_t seed) = 0;
    /// All that a checkpoint holds, shared with the network.
    virtual networks::Parameters tensors() const = 0;
    /// Those of them that the solver moves.
    virtual networks::Parameters weights() const = 0;
    /// The outputs for normalised images, as in training: batch norm uses the batch, and dropout the seed.
    virtual at::Tensor run(const at::Tensor& images, std::uint64_t seed) const = 0;
    /// For inference with the weights as they are now. The precision is float32 unless `can_be_coarse`.
    virtual std::shared_ptr<const networks::Network> network(networks::Precision precision) const = 0;
    virtual bool can_be_coarse() const { return true; }
    /// As `fovea_training::save`.
    virtual Value save(const WriteFile& write, const ModelInfo& info) const = 0;
};

/// Whether a convolution with these weights must not both stride and have its channels last while it learns. oneDNN
/// then writes past its workspace, if the kernel is 1 x 1 and the inputs do not fill a vector (its issue 6035).
inline bool is_narrow_pointwise(const at::Tensor& weight) {
    constexpr std::int64_t widest_vector = 16;
    return weight.dim() == 4 && weight.size(2) == 1 && weight.size(3) == 1 && weight.size(1) < widest_vector;
}

/// The functions of a model plugin that classifies, and learns by cross-entropy.
class Classifier {
public:
    struct Parts {
        ModelInfo info;
        TrainingInfo training;
        c10::Device device;
        std::unique_ptr<Learner> learner;
        std::string arithmetic; ///< model.arithmetic
    };

    explicit Classifier(Parts parts);

    ModelInfo info() const { return parts_.info; }
    std::vector<Layer> layers() const { return model().layers(); }
    void forward(ConstBatch images, std::span<float> outputs) const { model().forward(images, outputs); }
    std::vector<Arithmetic> arithmetics() const;
    void estimate(const std::string& arithmetic, ConstBatch images, std::span<float> outputs) const;
    void features(ConstBatch images, std::span<const std::string> layers,
                  std::span<const std::span<float>> outs) const {
        model().features(images, layers, outs);
    }
    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const {
        model().gradient(images, d_outputs, layer, activation, gradient);
    }

    TrainingInfo training() const { return parts_.training; }
    void begin(const TrainingPlan& plan);
    Losses accumulate(const Examples& examples);
    void update(double rate);
    void finish() { solver_.reset(); }
    std::string checkpoint() const;
    void load(std::string_view checkpoint);
    Value save(const WriteFile& write) const { return parts_.learner->save(write, parts_.info); }

private:
    const networks::NetworkModel& model() const;
    networks::Parameters state() const;
    void drop_networks();

    Parts parts_;
    /// Folded and packed from the weights, so they are dropped when those move.
    mutable std::optional<networks::NetworkModel> model_;
    mutable std::map<std::string, std::shared_ptr<const networks::Network>> coarse_;
    std::optional<Solver> solver_;
    at::Tensor class_weights_;
};

} // namespace fovea::learning
