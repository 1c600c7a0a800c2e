#include <fovea/model.hpp>
#include <fovea/random.hpp>

#include <bit>
#include <cstdlib>

namespace {

using namespace fovea;

/// A model with one logit, which falls as the green rises at a few random places near the rim. Like a network, it
/// feels a fault at one side far more than at the others.
struct Spots {
    struct Options {
        std::int64_t seed = 0;
        double bias = 0;
        double drift = 0;
        double noise = 0;
    };

    static constexpr int side = 24;

    static void declare(Params<Options>& params) {
        params.add("seed", &Options::seed, "Chooses the places and their weights");
        params.add("bias", &Options::bias, "Added to the logit");
        params.add("drift", &Options::drift, "Added to each estimate");
        params.add("noise", &Options::noise, "The deviation of an estimate, which depends on its image alone");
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

    /// Like a processor without the instructions, it finds int8 no quicker if the environment says so.
    std::vector<Arithmetic> arithmetics() const {
        if (options.drift == 0 && options.noise == 0) return {};
        return {{"int8", std::getenv("SPOTS_WITHOUT_INT8") == nullptr}};
    }

    void estimate(const std::string& /*arithmetic*/, ConstBatch images, std::span<float> outputs) const {
        forward(images, outputs);
        for (float& output : outputs)
            output += static_cast<float>(options.drift +
                                         options.noise * Random(std::bit_cast<std::uint32_t>(output)).normal());
    }

    Options options;
};

} // namespace

FOVEA_MODEL(Spots, "spots")
