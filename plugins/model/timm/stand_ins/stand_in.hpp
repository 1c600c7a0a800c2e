#pragma once

#include "timm_network.hpp"
#include "weights/architectures/checkpoint.hpp"

#include <fovea/model.hpp>

namespace fovea::timm {

/// The functions of `resnet` and `vit` where there is no LibTorch. The same code has read the weights, so their keys,
/// preprocessing, hash and layers are the same, and a run that one began the other can finish.
///
/// timm computes the network. If a model.onnx beside the weights takes its tensors from them, as the quick start's
/// does, that gives the outputs instead, and only layers and gradients need Python.
class StandIn {
public:
    struct Parts {
        std::unique_ptr<const weights::Checkpoint> checkpoint;
        ModelInfo info;
        std::vector<Layer> layers;
        Value plan; ///< see Network
    };

    /// Throws an InputError if the options name no weights.
    static std::unique_ptr<weights::Checkpoint> open(const weights::StateDictOptions& options,
                                                     const weights::Naming& naming, Host host);

    StandIn(Parts parts, std::string device, Host host);

    ModelInfo info() const { return parts_.info; }
    std::vector<Layer> layers() const { return parts_.layers; }
    void forward(ConstBatch images, std::span<float> outputs) const;
    void features(ConstBatch images, std::span<const std::string> layers,
                  std::span<const std::span<float>> outs) const {
        network().features(images, layers, outs);
    }
    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const;

    // It cannot learn, and says why.
    static TrainingInfo training();
    static void begin(const TrainingPlan& /*plan*/) { refuse_training(); }
    static Losses accumulate(const Examples& /*examples*/) { refuse_training(); }
    static void update(double /*rate*/) { refuse_training(); }
    static void finish() { refuse_training(); }
    static std::string checkpoint() { refuse_training(); }
    static void load(std::string_view /*checkpoint*/) { refuse_training(); }
    static Value save(const WriteFile& /*write*/) { refuse_training(); }

private:
    [[noreturn]] static void refuse_training();
    const Network& network() const;

    Parts parts_;
    std::string device_;
    Host host_;
    std::optional<Model> graph_;
    mutable std::optional<Network> network_;
};

} // namespace fovea::timm
