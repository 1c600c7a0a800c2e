#include "stand_in.hpp"
#include "weights/architectures/resnet_declaration.hpp"

namespace fovea::resnet {
namespace {

class ResNet : public timm::StandIn, public Declaration {
public:
    ResNet(const Options& options, Host host) : StandIn(parts(options, host), options.device, host) {}

private:
    static Parts parts(const Options& options, Host host) {
        auto checkpoint = open(options, naming(), host);
        const auto [architecture, info] = identify(options, *checkpoint);
        Value blocks;
        for (const std::vector<Block>& stage : architecture.stages) blocks.push(stage.size());
        return {std::move(checkpoint), info, architecture.layers(info.size),
                Value::table({{"family", "resnet"}, {"blocks", blocks}})};
    }
};

} // namespace
} // namespace fovea::resnet

FOVEA_MODEL(fovea::resnet::ResNet, "resnet")
