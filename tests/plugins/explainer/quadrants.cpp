#include <fovea/model.hpp>

#include <algorithm>
#include <cmath>

namespace {

using namespace fovea;

/// A classifier of 8 x 8 pixels whose maps are known in closed form. Its layer "means" has the mean red R and the mean
/// green G of each quadrant. The logit of "well" is 0, and that of "ill" the sum of 4 R^power - G over the quadrants.
struct Quadrants {
    struct Options {
        double power = 1;
        bool pooled = false;
    };

    static void declare(Params<Options>& params) {
        params.add("power", &Options::power, "Of each quadrant's red");
        params.add("pooled", &Options::pooled, "Suggest a later layer of one cell for maps");
    }

    ModelInfo info() const {
        return {.outputs = 2, .size = {8, 8}, .classes = {"well", "ill"}, .mean = {0.25, 0.5, 0.75}};
    }
    std::vector<Layer> layers() const {
        if (options.pooled) return {{"means", 2, {2, 2}, false, false}, {"pooled", 2, {1, 1}, false, true}};
        return {{"means", 2, {2, 2}, false, true}};
    }

    void features(ConstBatch images, std::span<const std::string> /*layers*/,
                  std::span<const std::span<float>> outs) const {
        std::ranges::copy(means(images), outs[0].begin());
    }

    void forward(ConstBatch images, std::span<float> outputs) const {
        std::ranges::fill(outputs, 0.0F);
        const std::vector<float> all = means(images);
        for (std::size_t i = 0; i < all.size(); ++i)
            outputs[i / 8 * 2 + 1] += i % 8 < 4 ? static_cast<float>(4 * std::pow(all[i], options.power)) : -all[i];
    }

    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const {
        const std::vector<float> all = means(images);
        const auto slope = [&](std::size_t i) {
            return d_outputs[i / 8 * 2 + 1] *
                   (i % 8 < 4 ? static_cast<float>(4 * options.power * std::pow(all[i], options.power - 1)) : -1);
        };
        std::ranges::copy(layer == "input" ? images.values() : std::span(all), activation.begin());
        for (std::size_t i = 0; i < gradient.size(); ++i) {
            if (layer != "input") gradient[i] = slope(i);
            else gradient[i] = is_blue(i) ? 0 : slope(mean_of(i)) / 16;
        }
    }

    static bool is_blue(std::size_t value) { return value % 192 >= 128; }
    /// The place of the mean to which this value of a batch belongs.
    static std::size_t mean_of(std::size_t value) { return value / 192 * 8 + value % 192 / 32 * 2 + value % 8 / 4; }

    static std::vector<float> means(ConstBatch images) {
        std::vector<float> all(8 * images.count);
        for (std::size_t i = 0; i < images.size(); ++i)
            if (!is_blue(i)) all[mean_of(i)] += images.data[i] / 16;
        return all;
    }

    Options options;
};

} // namespace

FOVEA_MODEL(Quadrants, "quadrants")
