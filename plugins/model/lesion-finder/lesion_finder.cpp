#include "drawing.hpp"
#include "evening.hpp"
#include "fit.hpp"
#include "imaging/maps/overlay.hpp"
#include "io/hash.hpp"
#include "recent_reasons.hpp"
#include "score.hpp"
#include "sharpening.hpp"
#include "torch/learning/backbone.hpp"
#include "torch/learning/spreading.hpp"
#include "torch/learning/tensor_file.hpp"
#include "torch/networks/device.hpp"
#include "torch/networks/network_model.hpp"
#include "views.hpp"

#include <fovea/random.hpp>

#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/zeros.h>

namespace fovea::lesion_finder {
namespace {

constexpr const char* architecture = "lesion-finder";
/// Of `scoring` in config.json. A folder without that table is of format 1, which has no regions.
constexpr int scoring_format = 2;
constexpr double usual_weight = 0.3;
/// In pixels. The backbone's cells may ask for a few more or fewer.
constexpr int view_side = 112;
/// A patch counts as a lesion in full once this share of it is covered.
constexpr double full_cover = 0.04;
/// Of the map's blur, in patches.
constexpr double smoothing = 0.5;
/// Of the map's colours, where no validation part has set one.
constexpr Range usual_scale{0.2, 0.8};

at::Tensor planes_of(ConstImage image) {
    return networks::borrow(image.data, {ConstImage::channels, image.height, image.width});
}

/// Black comes in at one edge as the picture leaves by the other.
at::Tensor shifted(const at::Tensor& planes, std::int64_t down, std::int64_t across) {
    return at::constant_pad_nd(planes, {across, -across, down, -down});
}

at::Tensor lit_disc_of(ConstImage image) {
    const std::vector<bool> lit = maps::lit_pixels(image);
    const std::vector<float> plane(lit.begin(), lit.end());
    return networks::borrow(plane.data(), {image.height, image.width}).clone();
}

/// Draws lesions on healthy eyes, and learns by linear regression how they move a backbone's features. What is no
/// lesion shows in how far small views of the whole eye, the optic disc and the macula lie from those of healthy eyes.
class LesionFinder {
public:
    struct Options : learning::BackboneOptions {
        double whole_eye = usual_weight;
        std::optional<double> regions;
        std::optional<double> known_disease;
    };

    static void declare(Params<Options>& params) {
        params.about(
            "An anomaly detector for lesions, and for changes of the optic disc, the macula and the whole eye");
        Options::declare_backbone(params);
        params
            .add("whole_eye", &Options::whole_eye,
                 "Weight in the score of how unusual the whole eye looks; the lesions weigh 1")
            .range(0, 100);
        params
            .add("regions", &Options::regions,
                 "Weight of each of the optic disc, its cup and the macula; 0.3 for a new one")
            .range(0, 100);
        params
            .add("known_disease", &Options::known_disease,
                 "Above 0 it also learns from the diseased training eyes, and likeness to them has this weight; try 1")
            .range(0, 100);
    }

    static bool accepts(Host host, const std::string& weights) {
        return learning::holds_architecture(host, weights, architecture);
    }

    LesionFinder(const Options& options, Host host)
        : backbone_(host, options, architecture), info_(backbone_.detector_info("A lesion finder")),
          weights_{options.whole_eye, options.regions.value_or(usual_weight), options.known_disease.value_or(0)},
          evening_(info_.size), spreading_(backbone_.grid(), info_.size, smoothing),
          sharpening_(backbone_.grid(), info_.size), sums_(backbone_.channels()) {
        if (const auto& folder = backbone_.folder()) open(*folder, options);
        if (!fit_ || fit_->regions) view_model_.emplace(backbone_.resized(view_side));
    }

    ModelInfo info() const { return info_; }
    MapInfo map_info() const { return {"likeness to a lesion", backbone_.map_scale().value_or(usual_scale)}; }
    TrainingInfo training() const {
        return {.detector = true,
                .trained = fit_.has_value(),
                .epochs = 1,
                .obstacle = backbone_.folder()
                                ? "a trained lesion finder cannot learn more\ngive a `backbone` in place of `weights`"
                                : "",
                .takes_diseased = weights_.known_disease > 0};
    }

    void forward(ConstBatch images, std::span<float> outputs) const { map(images, outputs, {}); }

    void map(ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        if (!fit_) throw InputError("this lesion finder has not been trained\ngive model.weights");
        const std::vector<at::Tensor> lit = lit_discs(images);
        const std::vector<at::Tensor> eyes = patches_of(images, lit);
        const std::vector<at::Tensor> views = view_features(images, lit);
        for (int i = 0; i < images.count; ++i) {
            const at::Tensor within = patches_within(lit[i], backbone_.grid());
            const at::Tensor eye = eyes[i].index_select(0, within);
            const Score score = score_of(*fit_, eye, views[i], weights_);
            outputs[i] = static_cast<float>(score.value);
            reasons_.keep(images[i], score.reason);
            if (!maps.empty()) draw_map(images[i], eyes[i], lit[i], maps.subspan(i * images.extent().area()));
        }
    }

    std::string reason(ConstImage image) const {
        float score = 0;
        if (!reasons_.find(image)) forward({image.data, 1, image.height, image.width}, {&score, 1});
        return std::string(reasons_.find(image).value_or(""));
    }

    void begin(const TrainingPlan& /*plan*/) {}

    Losses accumulate(const Examples& examples) {
        if (!examples.d_images.empty()) throw InputError("a lesion finder gives no gradient for its images");
        const auto [data, count, height, width] = examples.images;
        std::vector<float> pixels(data, data + count * examples.images[0].size());
        const Batch drawn_on{pixels.data(), count, height, width};
        std::vector<at::Tensor> marks(count);
        for (int i = 0; i < count; ++i)
            marks[i] = marks_of(draw_lesions(drawn_on[i], seed_for(examples.seed, std::to_string(i))));

        const std::vector<at::Tensor> lit = lit_discs(examples.images);
        const std::vector<at::Tensor> before = patches_of(examples.images, lit);
        const std::vector<at::Tensor> after = patches_of(drawn_on, lit);
        const std::vector<at::Tensor> views = view_features(examples.images, lit, examples.seed);
        for (int i = 0; i < count; ++i) {
            const at::Tensor within = patches_within(lit[i], backbone_.grid());
            if (!examples.labels.empty() && examples.labels[i] == 1)
                sums_.add_diseased(before[i].index_select(0, within));
            else
                sums_.add(before[i].index_select(0, within), after[i].index_select(0, within),
                          marks[i].index_select(0, within), views[i]);
        }
        return {};
    }

    void update(double /*rate*/) {}
    void finish() { fit_ = sums_.fit(); }
    std::string checkpoint() const { return sums_.checkpoint(); }
    void load(std::string_view checkpoint) { sums_.load(checkpoint); }

    Value save(const WriteFile& write) const {
        if (!fit_) throw Error("this lesion finder has not been trained");
        write(learning::tensors_file, learning::write_tensors(fit_->tensors()));
        Value config = backbone_.save(write);
        if (fit_->known.defined()) config.set("known_disease", weights_.known_disease);
        if (fit_->regions)
            config.set("scoring", Value::table({{"format", scoring_format}, {"regions", weights_.regions}}));
        return config;
    }

private:
    void open(const learning::TrainedFolder& folder, const Options& options) {
        const Value& known = folder.config["known_disease"];
        if (weights_.known_disease > 0 && !known.is_number())
            throw InputError("it learned from no diseased eye, so `known_disease` has nothing to weigh\nleave it "
                             "out, or train with it");
        if (!options.known_disease && known.is_number()) weights_.known_disease = known.number();

        const Value& scoring = folder.config["scoring"];
        refuse_newer_format(scoring, scoring_format, "the scoring in " + folder.source.folder.string());
        const bool with_regions = scoring["regions"].is_number();
        if (options.regions > 0 && !with_regions)
            throw InputError("it was stored without the optic disc and the macula, so `regions` has nothing to weigh\n"
                             "leave it out, or train again");
        if (!options.regions) weights_.regions = with_regions ? scoring["regions"].number() : 0;

        const weights::StateDict file(folder.source.file);
        fit_ = Fit::read(file, backbone_.channels(),
                         with_regions ? std::optional(backbone_.finest().channels) : std::nullopt, known.is_number());
        info_.hash = files::sha256(file.hash() + info_.hash + std::to_string(weights_.whole_eye) +
                                   (weights_.known_disease > 0 ? ' ' + std::to_string(weights_.known_disease) : "") +
                                   (with_regions ? " regions " + std::to_string(weights_.regions) : ""));
    }

    static std::vector<at::Tensor> lit_discs(ConstBatch images) {
        std::vector<at::Tensor> lit(images.count);
        for (int i = 0; i < images.count; ++i) lit[i] = lit_disc_of(images[i]);
        return lit;
    }

    at::Tensor spread_suspicion(const at::Tensor& eye, const at::Tensor& lit) const {
        const at::Tensor within = patches_within(lit, backbone_.grid());
        at::Tensor map = at::zeros(lit.sizes());
        spreading_(at::zeros({eye.size(0)}).index_copy_(0, within, fit_->suspicion(eye.index_select(0, within))),
                   {map.data_ptr<float>(), static_cast<std::size_t>(map.numel())});
        return map;
    }

    /// The mean of two views. The second is mirrored and moved by half a patch, so a lesion that the first cuts in
    /// parts is whole there.
    void draw_map(ConstImage image, const at::Tensor& eye, const at::Tensor& lit, std::span<float> map) const {
        const std::int64_t down = image.height / backbone_.grid().height / 2;
        const std::int64_t across = image.width / backbone_.grid().width / 2;
        const auto moved = [&](const at::Tensor& planes) { return shifted(planes.flip(-1), down, across); };
        const at::Tensor view = moved(planes_of(image)).contiguous();
        const at::Tensor view_lit = moved(lit);
        const at::Tensor other =
            patches_of({view.const_data_ptr<float>(), 1, image.height, image.width}, {view_lit}).front();
        const at::Tensor second = shifted(spread_suspicion(other, view_lit), -down, -across).flip(-1);
        networks::borrow(map.data(), lit.sizes())
            .copy_(spread_suspicion(eye, lit).add(second).mul(0.5).mul(
                sharpening_.factors(evening_(planes_of(image), lit), lit)));
    }

    /// For each image, a row for each patch. Each layer is normalised, so that all weigh alike.
    std::vector<at::Tensor> patches_of(ConstBatch images, const std::vector<at::Tensor>& lit) const {
        const at::Tensor evened = at::zeros({images.count, ConstImage::channels, images.height, images.width});
        for (int i = 0; i < images.count; ++i) evened[i].copy_(evening_(planes_of(images[i]), lit[i]));
        const Extent grid = backbone_.grid();
        std::vector<at::Tensor> patches(images.count);
        const auto join = [&](int image, std::vector<at::Tensor> layers) {
            for (at::Tensor& layer : layers) {
                const at::Tensor rows = at::adaptive_avg_pool2d(layer, {grid.height, grid.width})[0].flatten(1).t();
                layer = at::layer_norm(rows, {rows.size(1)});
            }
            patches[image] = at::cat(layers, 1);
        };
        backbone_.for_each_image({evened.const_data_ptr<float>(), images.count, images.height, images.width}, join);
        return patches;
    }

    /// For each image, a row for each view; with a seed, that of a drawn cup too. Undefined if no regions are scored.
    std::vector<at::Tensor> view_features(ConstBatch images, const std::vector<at::Tensor>& lit,
                                          std::optional<std::uint64_t> seed = {}) const {
        std::vector<at::Tensor> each(images.count);
        if (!view_model_) return each;
        const int side = view_model_->info().size.height;
        for (int i = 0; i < images.count; ++i) {
            each[i] = views_of(planes_of(images[i]), lit[i], side);
            if (!seed) continue;
            const at::Tensor cup =
                with_drawn_cup(each[i][view::optic_disc], seed_for(*seed, "cup " + std::to_string(i)));
            each[i] = at::cat({each[i], cup.unsqueeze(0)});
        }
        const at::Tensor views = at::cat(each).contiguous();
        const Layer layer = view_model_->layer(backbone_.finest().name);
        const std::vector<std::vector<float>> features = view_model_->features(
            {views.const_data_ptr<float>(), static_cast<int>(views.size(0)), side, side}, {layer.name});
        const at::Tensor layers = networks::borrow(features[0].data(), {images.count, each[0].size(0), layer.channels,
                                                                        layer.extent.height, layer.extent.width});
        for (int i = 0; i < images.count; ++i) each[i] = pool_views(layers[i]);
        return each;
    }

    at::Tensor marks_of(const std::vector<float>& opacities) const {
        const at::Tensor planes = networks::borrow(opacities.data(), {kinds, info_.size.height, info_.size.width});
        const Extent grid = backbone_.grid();
        return at::adaptive_avg_pool2d(planes, {grid.height, grid.width}).div(full_cover).clamp_max(1).flatten(1).t();
    }

    learning::Backbone backbone_;
    ModelInfo info_;
    Weights weights_;
    Evening evening_;
    learning::Spreading spreading_;
    Sharpening sharpening_;
    Sums sums_;
    std::optional<Fit> fit_;
    std::optional<Model> view_model_; ///< the backbone at the size of a view
    mutable RecentReasons reasons_;
};

} // namespace
} // namespace fovea::lesion_finder

FOVEA_MODEL(fovea::lesion_finder::LesionFinder, "lesion-finder")
