#include "stand_in.hpp"

#include "weights/onnx_file.hpp"

namespace fovea::timm {

std::unique_ptr<weights::Checkpoint> StandIn::open(const weights::StateDictOptions& options,
                                                   const weights::Naming& naming, Host host) {
    if (options.weights.empty()) refuse_training();
    return std::make_unique<weights::Checkpoint>(options, naming, host);
}

StandIn::StandIn(Parts parts, std::string device, Host host)
    : parts_(std::move(parts)), device_(std::move(device)), host_(host) {
    const weights::Source& source = parts_.checkpoint->source;
    const std::filesystem::path graph = source.folder / "model.onnx";
    if (!exists(graph) || weights::external_data_of(graph) != std::vector{source.file}) {
        network(); // so that weights which cannot run are refused at once
        return;
    }
    const Value info = parts_.info;
    Value table = Value::table({{"type", "onnx"}, {"weights", graph.string()}, {"device", device_}});
    for (const char* key : {"size", "mean", "std"}) table.set(key, info[key]);
    graph_.emplace(host, table);
}

void StandIn::forward(ConstBatch images, std::span<float> outputs) const {
    weights::require_head(parts_.info);
    if (graph_) graph_->forward(images, outputs);
    else network().forward(images, outputs);
}

void StandIn::gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                       std::span<float> activation, std::span<float> gradient) const {
    weights::require_head(parts_.info);
    network().gradient(images, d_outputs, layer, activation, gradient);
}

TrainingInfo StandIn::training() {
    return {.obstacle = "the wheel cannot make or train a network, for which Fovea would need LibTorch\n"
                        "to test one, give model.weights; to train, run `./dev install PREFIX` in Fovea's source, "
                        "and set FOVEA_ENGINE=PREFIX/bin/fovea"};
}

void StandIn::refuse_training() {
    throw InputError(training().obstacle);
}

const Network& StandIn::network() const {
    if (!network_)
        network_.emplace(host_, parts_.checkpoint->inventory, parts_.info, device_, parts_.plan, parts_.layers);
    return *network_;
}

} // namespace fovea::timm
