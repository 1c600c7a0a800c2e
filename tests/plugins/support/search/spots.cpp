#include <fovea/model.hpp>
#include <fovea/random.hpp>

namespace {

using namespace fovea;

/// A model with one logit, which falls as the green rises at a few random places near the rim. Like a network, it
/// feels a fault at one side far more than at the others.
struct Spots {
    struct Options {
        std::int64_t seed = 0;
        double bias = 0;
    };

    static constexpr int side = 24;

    static void declare(Params<Options>& params) {
        params.add("seed", &Options::seed, "Chooses the places and their weights");
        params.add("bias", &Options::bias, "Added to the logit");
    }

    static ModelInfo info() {
        return {.outputs = 1, .size = {side, side}, .classes = {"normal", "dr"}, .output = "logits"};
    }

    void forward(ConstBatch images, std::span<float> outputs) const {
        for (int i = 0; i < images.count; ++i) {
            Random random(options.seed);
            double logit = options.bias;
            for (const double weight : {20.0, 4.0, -4.0}) {
                const double angle = random.uniform(0, 2 * std::numbers::pi);
                const auto place = [&](double along) { return static_cast<int>(side * (0.5 + 0.39 * along)); };
                const double green = images[i](1, place(std::sin(angle)), place(std::cos(angle)));
                logit -= weight * green * green;
            }
            outputs[i] = static_cast<float>(logit);
        }
    }

    Options options;
};

} // namespace

FOVEA_MODEL(Spots, "spots")
