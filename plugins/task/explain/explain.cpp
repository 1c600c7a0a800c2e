#include "imaging/maps/map_files.hpp"
#include "imaging/maps/overlay.hpp"
#include "lesions.hpp"
#include "names.hpp"
#include "records.hpp"
#include "report.hpp"
#include "tasks/images/image_loader.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_recorder.hpp"

#include <fovea/explainer.hpp>
#include <fovea/random.hpp>

#include <fmt/ranges.h>

namespace fovea::explain {
namespace {

/// What is explained.
struct Target {
    std::optional<std::size_t> chosen; ///< among the decision's classes; nothing for a score
    std::vector<float> weights;        ///< on each output
};

/// Unless a class is named, it is the most probable of those that make up the model's answer.
Target target_of(const pipeline::Decision& decision, std::span<const float> outputs, const std::string& named) {
    Target target{{}, std::vector<float>(outputs.size())};
    if (decision.scores()) {
        target.weights[decision.selected().value_or(0)] = 1;
        return target;
    }
    std::vector<double> logits = decision.logits(outputs);
    const int answer = decision.answer(outputs);
    for (std::size_t i = 0; i < logits.size(); ++i)
        if (decision.answer_for(decision.classes()[i]) != answer) logits[i] = std::numeric_limits<double>::lowest();
    target.chosen =
        pipeline::find_name(decision.classes(), named).value_or(std::ranges::max_element(logits) - logits.begin());
    target.weights = decision.output_weights(*target.chosen, outputs.size());
    return target;
}

/// Writes each explainer's map of each photograph, and measures it by deletion, and against a lesion mask.
class Explain {
public:
    using Options = explain::Options;

    static void declare(Params<Options>& params) {
        params.about("Maps of where in each photograph the model finds what it says");
        params.shardable();
        params.figures({"images", "masks", "deletion", "deletion_random", "deletion_gain", "pixel_auc",
                        "mean_pixel_auc", "trained_on"});
        Options::declare_setup(params);
        params.plugins("explainer", &Options::explainers, "explainer", "What makes the maps").top_level().required();
        params.add("class", &Options::explained, "The class to explain, if not the one predicted");
        params.add("deletion", &Options::deletion, "The deletion score, which says how faithful a classifier's map is");
        params.add("gallery", &Options::gallery, "Most photographs that the report shows").min(0);
    }

    Explain(Options options, Host host)
        : options_(std::move(options)), host_(host), names_(names_of(options_.explainers)) {}

    std::vector<std::string> prepare() {
        std::vector<std::string> plan = setup_.emplace(host_, options_, pipeline::Labels::any).plan();
        for (const Value& table : options_.explainers)
            explainers_.emplace_back(host_, table, setup_->predictor.model());
        const std::vector<std::string>& classes = setup_->decision.classes();
        if (!options_.explained.empty() && !pipeline::find_name(classes, options_.explained))
            throw InputError(
                fmt::format("task.class names \"{}\", which is no class of the model\n{:.400}", options_.explained,
                            classes.empty() ? "it gives only a score"
                                            : fmt::format("its classes are: {}", fmt::join(classes, ", "))));
        plan.push_back(fmt::format("explainers: {}", fmt::join(names_, ", ")));
        if (options_.deletion.steps > 0 && !setup_->decision.scores())
            plan.push_back("deletion: patches " +
                           deletion_.emplace(host_, options_.deletion, *setup_, options_.batch_size).words());
        return plan;
    }

    std::vector<std::string> inspect() {
        pipeline::PreprocessingCheck check;
        check.add(setup_->predictor.model());
        return pipeline::inspect_data(host_, setup_->data, setup_->predictor.fit(), check).lines;
    }

    void run(Run run) {
        Value infos = Value::table();
        for (std::size_t i = 0; i < names_.size(); ++i) infos.set(names_[i], explainers_[i].info());
        pipeline::ImageRecorder recorder(
            host_, run, *setup_,
            Value::table({{"explainers", infos}, {"deletion", deletion_ ? deletion_->words() : ""}}));
        record_masks(run, setup_->data);
        for (pipeline::ImageLoader loader(host_, setup_->data, recorder.pending(), setup_->predictor.fit(),
                                          options_.batch_size);
             !loader.done();) {
            host_.throw_if_cancelled();
            const pipeline::Loaded image = loader.next();
            if (image.skipped.empty()) recorder.finish(image, explain(run, image));
            else recorder.skip(image);
        }
    }

    Summary summarise(Run run) const { return report(run, options_); }

private:
    ExplainedImage explain(Run run, const pipeline::Loaded& image) {
        pipeline::Predictor& predictor = setup_->predictor;
        const std::string& name = setup_->data.items()[image.index].name;
        const ConstImage photograph = image.picture;
        predictor.forward(1, [&](std::size_t, Image out) { std::ranges::copy(photograph.values(), out.data); });
        // The explainers make batches of their own.
        if (!std::exchange(checked_batches_, true)) predictor.refuse_batch_dependence();
        const std::span<const float> outputs = predictor.outputs(0, name);
        const Target target = target_of(setup_->decision, outputs, options_.explained);
        Picture filtered(photograph);
        predictor.filter(filtered);
        const std::vector<float> mask = fitted_mask(host_, setup_->data, image.index, predictor.fit());

        const Question question{filtered, target.weights, seed_for(options_.seed, name)};
        const auto delete_by = [&](std::span<const float> map) {
            if (!deletion_) return Curve();
            Curve curve = deletion_->curve(question, *target.chosen, photograph, map);
            if (!std::isfinite(deletion_score(curve)))
                throw Error(fmt::format("{} gives NaN or infinity once part of {} is deleted\nchoose another "
                                        "task.deletion.baseline, or set task.deletion.steps to 0",
                                        predictor.model().title(), name));
            return curve;
        };
        ExplainedImage record{{outputs.begin(), outputs.end()}};
        const auto keep = [&](const std::string& ending, ConstImage picture) {
            std::string file = maps::stem_in("pictures", name) + ending;
            const std::string bytes = pipeline::preview(picture);
            run.write(file, bytes);
            record.picture_bytes += bytes.size();
            return file;
        };

        for (std::size_t i = 0; i < names_.size(); ++i) {
            const MapInfo& info = explainers_[i].info();
            const std::vector<float> map = explainers_[i].explain(question);
            maps::require_finite(map, explainers_[i].title(), name);
            const std::string stem = maps::stem_in("maps/" + names_[i], name);
            run.write(stem + ".npy", maps::encode_npy(map, photograph.extent()));
            if (!mask.empty()) record.overlaps[names_[i]] = MaskOverlap::of(map, mask, photograph);
            const Picture overlay = maps::overlay(photograph, map, info.scale);
            record.maps[names_[i]] = {.file = stem + ".npy",
                                      .pixel_auc = mask.empty() ? undefined : record.overlaps[names_[i]].auc,
                                      .deletion = delete_by(map),
                                      .blank = std::ranges::equal(overlay.view().values(), photograph.values()),
                                      .overlay = maps::write_overlay(run, stem, photograph, map, info),
                                      .picture = keep(".map-" + names_[i] + ".jpg", overlay)};
        }
        if (target.chosen) record.explained = setup_->decision.classes()[*target.chosen];
        record.deletion_random = delete_by({});
        record.photograph = keep(".jpg", photograph);
        if (!mask.empty()) record.lesions = keep(".lesions.jpg", maps::overlay(photograph, mask, Range{0.25, 1.25}));
        return record;
    }

    Options options_;
    bool checked_batches_ = false;
    Host host_;
    std::vector<std::string> names_;
    std::optional<pipeline::Setup> setup_;
    std::vector<Explainer> explainers_;
    std::optional<Deletion> deletion_;
};

} // namespace
} // namespace fovea::explain

FOVEA_TASK(fovea::explain::Explain, "explain")
