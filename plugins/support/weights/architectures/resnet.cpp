#include "weights/architectures/resnet.hpp"

#include <fmt/format.h>

namespace fovea::resnet {
namespace {

using weights::Inventory;

/// Some variants have tensors of their own; others differ only in what config.json says.
std::string unknown_variant(const Inventory& inventory, const Value& config) {
    static constexpr std::array<std::pair<const char*, const char*>, 7> marks{{
        {"^conv1.0.", "a ResNet with a deep stem (ResNet-C, -D or -T)"},
        {".downsample.2.", "a ResNet that pools in its shortcuts (ResNet-D)"},
        {".se.", "a ResNet with channel attention (SE or ECA)"},
        {".convs.", "a Res2Net"},
        {".conv2.fc1.", "a ResNeSt"},
        {".conv2.paths.", "a selective-kernel network"},
        {"^maxpool.", "a ResNet with a learned or anti-aliased first pooling"},
    }};
    for (const auto& [part, variant] : marks)
        if (inventory.mentions(part)) return variant;
    if (inventory.has("bn1.weight") && !inventory.mentions(".running_")) return "a ResNet without batch statistics";
    if (inventory.length("conv1.weight", 2) == 3) return "a ResNet with a 3 x 3 stem";

    const std::string name = config["architecture"].is_text() ? config["architecture"].text() : "";
    if (name.starts_with("resnetblur") || name.starts_with("resnetaa")) return "an anti-aliased ResNet";
    const Value usual = Value::table({{"hidden_act", "relu"},
                                      {"downsample_in_first_stage", false},
                                      {"downsample_in_bottleneck", false},
                                      {"act_layer", "relu"},
                                      {"aa_layer", "none"},
                                      {"global_pool", "avg"},
                                      {"output_stride", 32}});
    return weights::unusual_key(config, usual, "ResNet");
}

/// Expects the unit's tensors, finds its groups, and returns its count of output channels.
std::int64_t expect(Inventory& inventory, Unit& unit, std::int64_t in, std::int64_t out = Inventory::any) {
    const std::string weight = unit.convolution + ".weight";
    if (out == Inventory::any) out = inventory.usual_length({weight, unit.norm + ".weight", unit.norm + ".bias"});
    inventory.expect(weight, {out, in == Inventory::any ? in : in / unit.groups, unit.kernel, unit.kernel});
    for (const char* part : {".weight", ".bias", ".running_mean", ".running_var"})
        inventory.expect(unit.norm + part, {out});
    unit.inputs = in;
    return unit.outputs = out;
}

std::int64_t groups_of(const Inventory& inventory, const Unit& unit, std::int64_t channels) {
    const std::int64_t each = inventory.length(unit.convolution + ".weight", 1);
    return each > 0 && channels > 0 && channels % each == 0 ? channels / each : 1;
}

std::vector<Unit> branch_of(const std::string& name, bool bottleneck, std::int64_t stride) {
    const auto unit = [&](int index, std::int64_t kernel, std::int64_t step) {
        return Unit{fmt::format("{}.conv{}", name, index), fmt::format("{}.bn{}", name, index), kernel, step};
    };
    if (bottleneck) return {unit(1, 1, 1), unit(2, 3, stride), unit(3, 1, 1)};
    return {unit(1, 3, stride), unit(2, 3, 1)};
}

Unit shortcut_of(const std::string& name, std::int64_t stride, std::int64_t in, std::int64_t out) {
    return {name + ".downsample.0", name + ".downsample.1", 1, stride, 1, in, out};
}

Block new_block(const std::string& name, bool bottleneck, std::int64_t stride, std::int64_t in, std::int64_t width) {
    Block block{branch_of(name, bottleneck, stride), {}};
    for (Unit& unit : block.branch) unit.inputs = unit.outputs = width;
    block.branch.front().inputs = in;
    const std::int64_t out = block.branch.back().outputs = bottleneck ? 4 * width : width;
    if (stride > 1 || in != out) block.shortcut = shortcut_of(name, stride, in, out);
    return block;
}

/// `channels` goes from the block's input to its output.
Block read_block(Inventory& inventory, const std::string& name, std::int64_t stride, std::int64_t& channels) {
    Block block{branch_of(name, inventory.mentions(".conv3."), stride), {}};
    const std::int64_t inner = expect(inventory, block.branch[0], channels);
    if (block.branch.size() == 3) {
        block.branch[1].groups = groups_of(inventory, block.branch[1], inner);
        expect(inventory, block.branch[1], inner, inner);
    }
    const std::int64_t out = expect(inventory, block.branch.back(), inner);
    const bool widens = out != channels && out != Inventory::any && channels != Inventory::any;
    if (stride > 1 || widens || inventory.mentions(fmt::format("^{}.downsample.", name))) {
        block.shortcut = shortcut_of(name, stride, channels, out);
        expect(inventory, *block.shortcut, channels, out);
    }
    channels = out;
    return block;
}

} // namespace

Architecture::Architecture(Inventory& inventory, const Value& config) {
    if (const std::string variant = unknown_variant(inventory, config); !variant.empty())
        weights::refuse_variant(inventory.file_name(), variant);
    std::int64_t channels = expect(inventory, stem, 3);
    stages.resize(std::max(1, inventory.count("layer", 1)));
    for (std::size_t s = 0; s < stages.size(); ++s) {
        const std::string prefix = fmt::format("layer{}.", s + 1);
        for (int b = 0; b < std::max(1, inventory.count(prefix)); ++b)
            stages[s].push_back(read_block(inventory, prefix + std::to_string(b), s > 0 && b == 0 ? 2 : 1, channels));
    }
    if (inventory.mentions("^fc.")) {
        outputs = static_cast<int>(inventory.usual_length({"fc.weight", "fc.bias"}));
        inventory.expect_affine("fc", {outputs, channels});
    }
    inventory.ignore(".num_batches_tracked");
    inventory.check(name());
}

Architecture::Architecture(int depth, std::int64_t width, std::int64_t stem_width) {
    const std::map<int, std::array<int, 4>> layouts{{10, {1, 1, 1, 1}}, {18, {2, 2, 2, 2}},   {34, {3, 4, 6, 3}},
                                                    {50, {3, 4, 6, 3}}, {101, {3, 4, 23, 3}}, {152, {3, 8, 36, 3}}};
    if (!layouts.contains(depth))
        throw InputError(fmt::format("there is no ResNet-{}\nits depth is 10, 18, 34, 50, 101 or 152", depth));
    stem.inputs = 3;
    std::int64_t channels = stem.outputs = stem_width;
    for (const int count : layouts.at(depth)) {
        std::vector<Block>& stage = stages.emplace_back();
        for (int b = 0; b < count; ++b) {
            stage.push_back(new_block(fmt::format("layer{}.{}", stages.size(), b), depth >= 50,
                                      stages.size() > 1 && b == 0 ? 2 : 1, channels, width));
            channels = stage.back().branch.back().outputs;
        }
        width *= 2;
    }
}

std::vector<Block> Architecture::blocks() const {
    std::vector<Block> all;
    for (const auto& stage : stages) all.insert(all.end(), stage.begin(), stage.end());
    return all;
}

std::vector<Layer> Architecture::layers(Extent input) const {
    const auto halved = [](Extent extent) { return Extent{(extent.height + 1) / 2, (extent.width + 1) / 2}; };
    input = halved(input);
    std::vector<Layer> layers;
    for (std::size_t number = 1; number <= stages.size(); ++number) {
        input = halved(input);
        layers.push_back({"layer" + std::to_string(number),
                          static_cast<int>(stages[number - 1].back().branch.back().outputs), input,
                          number == 2 || number == 3, number == stages.size()});
    }
    return layers;
}

std::string Architecture::name() const {
    std::size_t depth = 2;
    for (const Block& block : blocks()) depth += block.branch.size();
    return fmt::format("{}-{}", stages.back().back().branch[1].groups > 1 ? "ResNeXt" : "ResNet", depth);
}

weights::Naming naming() {
    weights::Renaming names{{"^resnet.", ""},
                            {"^embedder.embedder.convolution.", "conv1."},
                            {"^embedder.embedder.normalization.", "bn1."},
                            {".shortcut.convolution.", ".downsample.0."},
                            {".shortcut.normalization.", ".downsample.1."},
                            // A script's own head, perhaps with dropout before it.
                            {"^classifier.", "fc."},
                            {"^head.", "fc."},
                            {"^fc.1.", "fc."}};
    for (int i = 0; i < 4; ++i) {
        names.emplace_back(fmt::format("^encoder.stages.{}.layers.", i), fmt::format("layer{}.", i + 1));
        names.emplace_back(fmt::format(".layer.{}.convolution.", i), fmt::format(".conv{}.", i + 1));
        names.emplace_back(fmt::format(".layer.{}.normalization.", i), fmt::format(".bn{}.", i + 1));
    }
    return {names, "layer1.0.conv1.weight"};
}

} // namespace fovea::resnet
