#include <fovea/model.hpp>
#include <fovea/random.hpp>

#include <numeric>

namespace {

using namespace fovea;

/// A model whose logits are 0 and 10 * (the image's mean) - 5, but for the vices that it is given.
struct Erratic {
    struct Options {
        double batch_mean = 0;
        double per_image = 0;
        double noise = 0;
        double lapses = 0;
    };

    static void declare(Params<Options>& params) {
        params.add("batch_mean", &Options::batch_mean, "Adds this times the batch's mean less the image's");
        params.add("per_image", &Options::per_image, "Adds this for each other image of the batch");
        params.add("noise", &Options::noise, "Adds a random number of at most this size");
        params.add("lapses", &Options::lapses, "The share of the calls that take 1 off");
    }

    static double mean_of(std::span<const float> values) {
        return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    }

    static ModelInfo info() { return {.outputs = 2, .size = {8, 8}, .classes = {"normal", "dr"}}; }

    void forward(ConstBatch images, std::span<float> outputs) {
        const double shared = options.per_image * (images.count - 1) - (random.uniform() < options.lapses ? 1 : 0);
        auto output = outputs.begin();
        for (int i = 0; i < images.count; ++i) {
            const double mean = mean_of(images[i].values());
            *output++ = 0;
            *output++ =
                static_cast<float>(10 * mean - 5 + shared + options.batch_mean * (mean_of(images.values()) - mean) +
                                   options.noise * random.uniform(-1, 1));
        }
    }

    Options options;
    Random random{1};
};

} // namespace

FOVEA_MODEL(Erratic, "erratic")
