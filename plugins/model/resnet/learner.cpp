#include "learner.hpp"

#include "folded_network.hpp"
#include "torch/learning/initial.hpp"

#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>

namespace fovea::resnet {
namespace {

std::vector<Unit> units_of(const Block& block) {
    std::vector<Unit> units = block.branch;
    if (block.shortcut) units.push_back(*block.shortcut);
    return units;
}

/// As He et al. (2015) draw it. `gain` is the batch norm's.
void initialise(const learning::Initialiser& draw, const Unit& unit, double gain) {
    draw.normal(unit.convolution + ".weight", {unit.outputs, unit.inputs, unit.kernel, unit.kernel},
                std::sqrt(2.0 / (unit.outputs * unit.kernel * unit.kernel)));
    draw.constant(unit.norm + ".weight", {unit.outputs}, gain);
    draw.constant(unit.norm + ".bias", {unit.outputs}, 0);
    draw.constant(unit.norm + ".running_mean", {unit.outputs}, 0);
    draw.constant(unit.norm + ".running_var", {unit.outputs}, 1);
}

} // namespace

void Learner::begin(std::optional<int> new_head, std::uint64_t seed) {
    const learning::Initialiser draw(tensors_, seed, device_);
    if (tensors_.empty()) {
        initialise(draw, architecture_.stem, 1);
        // Each block starts as its shortcut alone (Goyal et al., 2017), as in timm.
        for (const Block& block : architecture_.blocks())
            for (const Unit& unit : units_of(block))
                initialise(draw, unit, unit.norm == block.branch.back().norm ? 0 : 1);
    }
    if (new_head) {
        architecture_.outputs = *new_head;
        draw.affine("fc", {*new_head, architecture_.stages.back().back().branch.back().outputs}, 0.01);
    }
    for (auto& [name, tensor] : tensors_)
        if (tensor.dim() == 4) tensor = tensor.contiguous(at::MemoryFormat::ChannelsLast);
}

networks::Parameters Learner::weights() const {
    std::vector<Unit> units;
    if (!first_trainable_) units.push_back(architecture_.stem);
    const std::vector<Block> blocks = architecture_.blocks();
    for (const Block& block : std::span(blocks).subspan(first_trainable_.value_or(0)))
        std::ranges::copy(units_of(block), std::back_inserter(units));

    networks::Parameters weights{*tensors_.find("fc.weight"), *tensors_.find("fc.bias")};
    for (const Unit& unit : units)
        for (const std::string& name : {unit.convolution + ".weight", unit.norm + ".weight", unit.norm + ".bias"})
            weights.emplace(name, tensors_.at(name));
    return weights;
}

/// A frozen batch norm keeps its statistics, and so does one that sees a single value in each channel.
at::Tensor Learner::apply(const Unit& unit, const at::Tensor& x) const {
    const auto norm = [&](const char* part) { return tensors_.at(unit.norm + part); };
    const auto twice = [](std::int64_t length) { return std::array{length, length}; };
    const at::Tensor& weight = tensors_.at(unit.convolution + ".weight");
    const std::int64_t skip = learning::is_narrow_pointwise(weight) ? unit.stride : 1;
    const at::Tensor input = skip > 1 ? x.slice(2, 0, {}, skip).slice(3, 0, {}, skip) : x;
    const at::Tensor y =
        at::conv2d(input, weight, {}, twice(unit.stride / skip), twice(unit.kernel / 2), twice(1), unit.groups);
    constexpr double momentum = 0.1;
    return at::batch_norm(y, norm(".weight"), norm(".bias"), norm(".running_mean"), norm(".running_var"),
                          norm(".weight").requires_grad() && y.numel() > unit.outputs, momentum, batch_norm_epsilon,
                          true);
}

at::Tensor Learner::run(const at::Tensor& images, std::uint64_t /*seed*/) const {
    // The ReLU commutes with the pooling, and has a quarter of the work after it.
    at::Tensor x = at::max_pool2d(apply(architecture_.stem, images), 3, 2, 1).relu_();
    for (const std::vector<Block>& stage : architecture_.stages) {
        for (const Block& block : stage) {
            at::Tensor y = x;
            for (std::size_t i = 0; i + 1 < block.branch.size(); ++i) y = apply(block.branch[i], y).relu_();
            x = apply(block.branch.back(), y).add_(block.shortcut ? apply(*block.shortcut, x) : x).relu_();
        }
    }
    return at::linear(x.mean({2, 3}), tensors_.at("fc.weight"), tensors_.at("fc.bias"));
}

std::shared_ptr<const networks::Network> Learner::network(networks::Precision precision) const {
    return std::make_shared<FoldedNetwork>(architecture_, learning::detached(tensors_), input_, precision);
}

Value Learner::save(const WriteFile& write, const ModelInfo& info) const {
    const std::vector<Unit>& branch = architecture_.stages.front().front().branch;
    const bool bottleneck = branch.size() == 3;
    std::vector<std::int64_t> layers;
    std::vector<std::int64_t> channels;
    for (const std::vector<Block>& stage : architecture_.stages) {
        layers.push_back(std::ssize(stage));
        channels.push_back(stage.front().branch.back().outputs / (bottleneck ? 4 : 1));
    }
    Value arguments = Value::table({{"layers", layers}, {"channels", channels}});
    if (bottleneck)
        arguments.set("cardinality", branch[1].groups)
            .set("base_width", 64 * branch[1].outputs / branch[1].groups / std::max<std::int64_t>(channels.front(), 1));
    // To timm the name says only which kind of block the arguments are for.
    return learning::save_for_timm(write, tensors_, info, bottleneck ? "resnet50" : "resnet18", arguments);
}

} // namespace fovea::resnet
