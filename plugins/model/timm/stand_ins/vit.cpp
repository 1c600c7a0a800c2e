#include "stand_in.hpp"
#include "weights/architectures/vit_declaration.hpp"

namespace fovea::vit {
namespace {

class Vit : public timm::StandIn, public Declaration {
public:
    Vit(const Options& options, Host host) : StandIn(parts(options, host), options.device, host) {}

private:
    static Parts parts(const Options& options, Host host) {
        auto checkpoint = open(options, naming(), host);
        const auto [architecture, info] = identify(options, *checkpoint, host);
        const Extent trained = architecture.trained.area() > 0 ? architecture.trained : architecture.grid(info.size);
        const Value plan = Value::table({{"family", "vit"},
                                         {"depth", architecture.depth},
                                         {"heads", architecture.heads},
                                         {"epsilon", architecture.epsilon},
                                         {"reads_token", architecture.pool != Pool::mean},
                                         {"reads_mean", architecture.pool != Pool::token},
                                         {"fc_norm_twice", architecture.fc_norm_twice},
                                         {"resampling", name_of(architecture.resampling)},
                                         {"trained", Value::list({trained.height, trained.width})}});
        return {std::move(checkpoint), info, architecture.layers(info.size), plan};
    }
};

} // namespace
} // namespace fovea::vit

FOVEA_MODEL(fovea::vit::Vit, "vit")
