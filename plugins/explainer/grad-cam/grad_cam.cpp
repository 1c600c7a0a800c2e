#include <fovea/explainer.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fovea {
namespace {

/// Where a pixel lies between two cells of a coarser axis, with centres as in PyTorch's `align_corners=False`.
struct Between {
    Between(int pixel, int pixels, int cells, bool nearest) {
        const int cell = pixel * cells / pixels;
        const double place = nearest ? cell : std::max((pixel + 0.5) * cells / pixels - 0.5, 0.0);
        first = static_cast<int>(place);
        second = std::min(first + 1, cells - 1);
        share = place - first;
    }

    int first;
    int second;
    double share;
};

/// Grad-CAM (Selvaraju et al., 2017): a layer's channels, each weighted by its mean gradient, added up. A transformer's
/// patches count as a grid, without the class token. The map is not rescaled.
class GradCam {
public:
    struct Options {
        std::string layer;
        bool relu = true;
        std::string interpolation = "bilinear";
    };

    static void declare(Params<Options>& params) {
        params.about("Grad-CAM: a layer's activation, weighted by its gradient. Coarse, and takes one pass");
        params.add("layer", &Options::layer,
                   "If not the model's usual one: a ResNet's last stage, what a ViT's last attention reads");
        params.add("relu", &Options::relu, "Keep only what speaks for the class");
        params.add("interpolation", &Options::interpolation, "How the layer's grid is enlarged to the image")
            .choices({"bilinear", "nearest"});
    }

    GradCam(Options options, Host host) : options_(std::move(options)), host_(host) {}

    MapInfo attach(const Model& model) {
        if (!model.has_gradient() || !model.has_features())
            throw InputError(fmt::format("explainer \"grad-cam\" needs the gradient at an inner layer, and {} {}\n"
                                         "it suits a resnet or a vit; \"occlusion\" explains any model",
                                         model.title(),
                                         model.has_gradient() ? "shows no inner layers" : "gives no gradient"));
        layer_ = options_.layer.empty() ? usual_layer(model) : model.layer(options_.layer);
        if (layer_.extent.area() == 1)
            host_.warn(layer_.name + " is a single cell at this input size, so each map of \"grad-cam\" is flat\nname "
                                     "an earlier one as its `layer`");
        model_ = model;
        return {fmt::format("activation of {} ({}x{}) that speaks for the class", layer_.name, layer_.extent.width,
                            layer_.extent.height)};
    }

    void explain(const Question& question, std::span<float> map) const {
        const auto [activation, gradient] = model_->gradient(question.batch(), question.target, layer_.name);
        const std::size_t area = layer_.extent.area();
        std::vector<double> grid(area);
        for (std::size_t first = 0; first < activation.size(); first += area) {
            const auto channel = std::span(gradient).subspan(first, area);
            const double weight = std::accumulate(channel.begin(), channel.end(), 0.0) / area;
            for (std::size_t i = 0; i < area; ++i) grid[i] += weight * activation[first + i];
        }
        if (options_.relu) std::ranges::replace_if(grid, [](double value) { return value < 0; }, 0.0);
        enlarge(grid, question.image.extent(), map);
    }

private:
    static Layer usual_layer(const Model& model) {
        const std::vector<Layer> layers = model.layers();
        const auto usual = std::ranges::find_if(layers.rbegin(), layers.rend(), &Layer::for_maps);
        if (usual == layers.rend())
            throw InputError(model.title() +
                             " suggests no layer for \"grad-cam\"\nname one as the explainer's `layer`");
        // A small input may have shrunk to one cell by then.
        const auto wide = std::find_if(usual, layers.rend(), [](const Layer& each) { return each.extent.area() > 1; });
        return wide == layers.rend() ? *usual : *wide;
    }

    void enlarge(const std::vector<double>& grid, Extent size, std::span<float> map) const {
        const bool nearest = options_.interpolation == "nearest";
        const Extent cells = layer_.extent;
        for (int y = 0; y < size.height; ++y) {
            const Between down(y, size.height, cells.height, nearest);
            for (int x = 0; x < size.width; ++x) {
                const Between across(x, size.width, cells.width, nearest);
                const auto in_row = [&](int row) {
                    return std::lerp(grid[row * cells.width + across.first], grid[row * cells.width + across.second],
                                     across.share);
                };
                map[y * size.width + x] =
                    static_cast<float>(std::lerp(in_row(down.first), in_row(down.second), down.share));
            }
        }
    }

    Options options_;
    Host host_;
    std::optional<Model> model_;
    Layer layer_;
};

} // namespace
} // namespace fovea

FOVEA_EXPLAINER(fovea::GradCam, "grad-cam")
