#include "imaging/maps/overlay.hpp"
#include "numerics/metrics/bootstrap.hpp"

#include <fovea/explainer.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea {
namespace {

/// The map that the model itself makes, whatever the class.
class ModelMap {
public:
    struct Options {
        std::optional<double> percentile;
    };

    static void declare(Params<Options>& params) {
        params.about("The model's own map: a learned mask, GANomaly's errors, PatchCore's distances");
        params.default_of_kind();
        params
            .add("percentile", &Options::percentile,
                 "Keep only what is above this percentile of each lit disc, such as 90; then no eye looks clean")
            .range(0, 100);
    }

    explicit ModelMap(Options options) : options_(options) {}

    MapInfo attach(const Model& model) {
        if (!model.has_map())
            throw InputError("explainer \"model-map\" shows a model's own map, and " + model.title() +
                             " makes none\nit suits masked, ganomaly and patchcore; \"occlusion\" explains any model");
        const MapInfo own = model_.emplace(model).map_info();
        return options_.percentile
                   ? MapInfo{fmt::format("{} above its percentile {:g}", own.about, *options_.percentile)}
                   : own;
    }

    void explain(const Question& question, std::span<float> map) const {
        std::vector<float> outputs(question.target.size());
        std::ranges::copy(model_->map(question.batch(), outputs), map.begin());
        if (!options_.percentile) return;
        const double level = metrics::quantile(maps::within_disc(map, question.image), *options_.percentile / 100);
        std::ranges::replace_if(map, [&](float value) { return value <= level; }, 0.0F);
    }

private:
    Options options_;
    std::optional<Model> model_;
};

} // namespace
} // namespace fovea

FOVEA_EXPLAINER(fovea::ModelMap, "model-map")
