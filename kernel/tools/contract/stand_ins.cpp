#include "kernel/tools/contract/stand_ins.hpp"

#include "kernel/tools/contract/buffer.hpp"

#include <fovea/dataset.hpp>
#include <fovea/model.hpp>
#include <fovea/perturbation.hpp>

#include <algorithm>

namespace fovea::kernel::contract {
namespace {

constexpr Extent size{32, 32};

/// Twelve patients, with two pictures each.
struct StandInDataset {
    struct Options {};

    static void declare(Params<Options>& /*params*/) {}

    std::vector<Item> list() const {
        std::vector<Item> items(24);
        for (std::size_t i = 0; i < items.size(); ++i)
            items[i] = {std::to_string(i) + ".png", "", i / 2 % 2 == 0 ? "normal" : "diseased", std::to_string(i / 2)};
        return items;
    }

    Extent extent(std::size_t /*index*/) const { return size; }
    void image(std::size_t index, Image out) const {
        std::ranges::copy(pictures(size, 1, static_cast<int>(index)), out.data);
    }
};

/// Its one layer is the square of each value. "normal" is a weighted sum of that layer, and "diseased" the opposite.
struct Squares {
    struct Options {
        bool plain = false;
        bool broken = false;
    };

    static void declare(Params<Options>& params) {
        params.add("plain", &Options::plain, "Offer no features, gradient or map");
        params.add("broken", &Options::broken, "Fail on every image");
    }

    bool offers(std::string_view /*id*/) const { return !options.plain; }
    ModelInfo info() const {
        return {.outputs = 2, .size = size, .classes = {"normal", "diseased"}, .output = "logits", .hash = "0"};
    }
    std::vector<Layer> layers() const { return {{"squares", 3, size, true, true}}; }
    MapInfo map_info() const { return {"red"}; }

    void forward(ConstBatch images, std::span<float> outputs) const {
        fail_if_broken();
        for (int image = 0; image < images.count; ++image) {
            const std::span values = images[image].values();
            double sum = 0;
            for (std::size_t i = 0; i < values.size(); ++i) sum += weight(i) * values[i] * values[i];
            outputs[2 * image] = static_cast<float>(sum);
            outputs[2 * image + 1] = static_cast<float>(-sum);
        }
    }

    void features(ConstBatch images, std::span<const std::string> /*layers*/,
                  std::span<const std::span<float>> outs) const {
        fail_if_broken();
        for (const std::span<float> out : outs)
            std::ranges::transform(images.values(), out.begin(), [](float value) { return value * value; });
    }

    void gradient(ConstBatch images, std::span<const float> d_outputs, const std::string& layer,
                  std::span<float> activation, std::span<float> gradient) const {
        fail_if_broken();
        const bool input = layer == "input";
        for (std::size_t i = 0; i < images.size(); ++i) {
            const std::span d = d_outputs.subspan(2 * (i / images[0].size()));
            const float value = images.data[i];
            activation[i] = input ? value : value * value;
            gradient[i] = (d[0] - d[1]) * weight(i % images[0].size()) * (input ? 2 * value : 1);
        }
    }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        forward(images, outputs);
        for (int i = 0; i < images.count; ++i) std::ranges::copy(images[i].plane(0), &maps[i * size.area()]);
    }

    /// For red, and against green and blue.
    static float weight(std::size_t index) { return (index < size.area() ? 8.0F : -4.0F) / size.area(); }

    void fail_if_broken() const {
        if (options.broken) throw Error("the model was told to fail");
    }

    Options options;
};

struct Dimming {
    struct Options {
        double strength = 0.2;
    };

    static void declare(Params<Options>& params) {
        params.add("strength", &Options::strength, "Greatest loss of red light").range(0, 1);
    }

    Box box() const { return {{"loss", 0, options.strength}}; }
    bool nested() const { return true; }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        std::ranges::copy(in.values(), out.data);
        for (float& value : out.plane(0)) value *= static_cast<float>(1 - theta[0]);
    }

    Options options;
};

template <class Plugin, template <class> class Export> constexpr fovea_plugin plugin_of(const char* kind) {
    using Lifetime = detail::Lifetime<Plugin>;
    return {sizeof(fovea_plugin), FOVEA_ABI_VERSION,         kind,   stand_in_type, Lifetime::declare, Lifetime::create,
            Lifetime::destroy,    Export<Plugin>::functions, nullptr};
}

} // namespace

std::span<const fovea_plugin> stand_ins() {
    static constexpr std::array all{plugin_of<StandInDataset, detail::DatasetExport>("dataset"),
                                    plugin_of<Squares, detail::ModelExport>("model"),
                                    plugin_of<Dimming, detail::PerturbationExport>("perturbation")};
    return all;
}

} // namespace fovea::kernel::contract
