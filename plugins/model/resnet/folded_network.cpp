#include "folded_network.hpp"

#include "torch/networks/pixel_loops.hpp"

namespace fovea::resnet {
namespace {

using networks::halved;
using networks::Precision;

networks::Convolution fold(const Unit& unit, const networks::Parameters& parameters, Extent input,
                           Precision precision) {
    const auto norm = [&](const char* part) { return parameters.at(unit.norm + part); };
    if (norm(".running_var").min().item<float>() < 0)
        throw InputError("the weights' " + unit.norm + ".running_var is negative\nthe file is damaged; save it again");
    const at::Tensor scale = norm(".weight").div(norm(".running_var").add(batch_norm_epsilon).sqrt());
    return {parameters.at(unit.convolution + ".weight").mul(scale.view({-1, 1, 1, 1})),
            norm(".bias").sub(norm(".running_mean").mul(scale)),
            {unit.stride, unit.kernel / 2, unit.groups},
            input,
            precision};
}

} // namespace

FoldedNetwork::FoldedNetwork(const Architecture& architecture, const networks::Parameters& parameters, Extent input,
                             Precision precision)
    : stem_(fold(architecture.stem, parameters, input, Precision::float32)), layers_(architecture.layers(input)) {
    Extent extent = halved(halved(input));
    for (const std::vector<Block>& stage : architecture.stages) {
        // A lesion is a faint detail on a bright ground until the first stage has picked it out. Rounding that stage
        // would more than double the error.
        const Precision own = stages_.empty() ? Precision::float32 : precision;
        stages_.emplace_back();
        for (const Block& block : stage) {
            FoldedBlock& folded = stages_.back().emplace_back();
            if (block.shortcut) folded.shortcut = fold(*block.shortcut, parameters, extent, own);
            for (const Unit& unit : block.branch) {
                folded.branch.push_back(fold(unit, parameters, extent, own));
                if (unit.stride > 1) extent = halved(extent);
            }
        }
    }
    if (architecture.outputs > 0) head_.emplace(parameters.at("fc.weight"), parameters.at("fc.bias"), 1);
}

at::Tensor FoldedNetwork::FoldedBlock::operator()(const at::Tensor& x) const {
    at::Tensor y = x;
    for (std::size_t i = 0; i + 1 < branch.size(); ++i) y = branch[i].relu(y);
    return branch.back().add_relu(y, shortcut ? (*shortcut)(x) : x);
}

at::Tensor FoldedNetwork::run(at::Tensor x, const networks::Probe& probe) const {
    x = networks::max_pool(stem_.relu(x));
    for (std::size_t s = 0; s < stages_.size(); ++s) {
        for (const FoldedBlock& block : stages_[s]) x = block(x);
        if (probe && probe(layers_[s].name, x)) return {};
    }
    return head_.value()(x.mean({2, 3}));
}

} // namespace fovea::resnet
