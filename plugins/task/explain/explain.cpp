#include "lesions.hpp"
#include "maps/map_files.hpp"
#include "maps/overlay.hpp"
#include "pipeline/inspection.hpp"
#include "pipeline/ledger.hpp"
#include "pipeline/names.hpp"
#include "pipeline/preview.hpp"
#include "pipeline/reader.hpp"
#include "report.hpp"

#include <fovea/explainer.hpp>
#include <fovea/random.hpp>

#include <fmt/ranges.h>

namespace fovea::explain {
namespace {

/// Writes each explainer's map of each photograph, and measures it against the lesion mask where there is one.
class Explain {
public:
    using Options = explain::Options;

    static void declare(Params<Options>& params) {
        params.about("Maps of where in each photograph the model finds what it says");
        Options::declare_setup(params);
        params.plugins("explainer", &Options::explainers, "explainer", "What makes the maps").top_level().required();
        params.add("class", &Options::explained, "The class to explain, if not the one predicted");
        params.add("gallery", &Options::gallery, "How many photographs the report shows").min(0);
    }

    Explain(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        std::vector<std::string> plan = setup_.emplace(host_, options_, pipeline::Labels::any).plan();
        for (const Value& table : options_.explainers) {
            const Explainer& explainer = explainers_.emplace_back(host_, table, setup_->predictor.model());
            const std::string name = explainer.options()["name"].value_or(explainer.type());
            if (pipeline::find_name(names_, name) || name.empty() || name.starts_with('.') ||
                name.find('/') != std::string::npos)
                throw InputError(fmt::format("the explainer's name \"{}\" cannot name a folder of its own\n"
                                             "give each explainer a different `name`, without slashes",
                                             name));
            names_.push_back(name);
        }
        const std::vector<std::string>& classes = setup_->decision.classes();
        if (!options_.explained.empty() && !pipeline::find_name(classes, options_.explained))
            throw InputError(
                fmt::format("task.class names \"{}\", which is no class of the model\n{:.400}", options_.explained,
                            classes.empty() ? "it gives only a score"
                                            : fmt::format("its classes are: {}", fmt::join(classes, ", "))));
        plan.push_back(fmt::format("explainers: {}", fmt::join(names_, ", ")));
        return plan;
    }

    std::vector<std::string> inspect() {
        return pipeline::inspect_data(host_, setup_->data, setup_->predictor.fit()).lines;
    }

    void run(Run run) {
        Value infos = Value::table();
        for (std::size_t i = 0; i < names_.size(); ++i) infos.set(names_[i], explainers_[i].info());
        pipeline::Ledger ledger(host_, run, *setup_, Value::table({{"explainers", infos}}));
        for (pipeline::Reader reader(host_, setup_->data, ledger.pending(), setup_->predictor.fit(),
                                     options_.batch_size);
             !reader.done();) {
            host_.throw_if_cancelled();
            const pipeline::Loaded image = reader.next();
            if (image.skipped.empty()) ledger.finish(image, explain(run, image));
            else ledger.skip(image);
        }
    }

    Summary summarise(Run run) const { return report(run, options_); }

private:
    /// The class, and the weight on each output. One output stands for disease, so the other class has its negative.
    std::pair<std::string, std::vector<float>> target_of(std::span<const float> outputs) const {
        const pipeline::Decision& decision = setup_->decision;
        std::vector<float> target(outputs.size());
        const std::size_t own = decision.selected().value_or(0);
        if (decision.scores()) {
            target[own] = 1;
            return {"", target};
        }
        const std::vector<double> logits = decision.logits(outputs);
        const std::size_t chosen = pipeline::find_name(decision.classes(), options_.explained)
                                       .value_or(std::ranges::max_element(logits) - logits.begin());
        if (outputs.size() == 1 || decision.selected()) target[own] = chosen == 0 ? -1 : 1;
        else target[chosen] = 1;
        return {decision.classes()[chosen], target};
    }

    Value explain(Run run, const pipeline::Loaded& image) {
        pipeline::Predictor& predictor = setup_->predictor;
        const std::string& name = setup_->data.items()[image.index].name;
        const ConstImage photograph = image.picture;
        predictor.warn_if_stretched(image.original);
        predictor.forward(1, [&](std::size_t, Image out) { std::ranges::copy(photograph.values(), out.data); });
        const std::span<const float> outputs = predictor.outputs(0, name);
        const auto [explained, target] = target_of(outputs);
        Picture filtered(photograph);
        predictor.filter(filtered);
        const std::vector<float> mask = fitted_mask(setup_->data, image.index, predictor.fit());

        Value made = Value::table();
        Value tallies = Value::table();
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const std::vector<float> map = explainers_[i].explain({filtered, target, seed_for(options_.seed, name)});
            maps::require_finite(map, explainers_[i].title(), name);
            const std::string stem = maps::stem_in("maps/" + names_[i], name);
            run.write(stem + ".npy", maps::encode_npy(map, photograph.extent()));
            if (!mask.empty()) tallies.set(names_[i], Tally::of(map, mask, photograph));
            made.set(
                names_[i],
                Value::table({{"file", stem + ".npy"},
                              {"pixel_auc", tallies[names_[i]]["auc"]},
                              {"overlay", maps::write_overlay(run, stem, photograph, map, explainers_[i].info())}}));
        }
        const auto keep = [&](const char* ending, ConstImage picture) {
            const std::string file = maps::stem_in("pictures", name) + ending;
            run.write(file, pipeline::preview(picture));
            return Value(file);
        };
        return Value::table(
            {{"outputs", std::vector(outputs.begin(), outputs.end())},
             {"explained", explained},
             {"maps", made},
             {"tallies", tallies},
             {"photograph", keep(".jpg", photograph)},
             {"lesions",
              mask.empty() ? Value() : keep(".lesions.jpg", maps::overlay(photograph, mask, Range{0.25, 1.25}))}});
    }

    Options options_;
    Host host_;
    std::optional<pipeline::Setup> setup_;
    std::vector<Explainer> explainers_;
    std::vector<std::string> names_;
};

} // namespace
} // namespace fovea::explain

FOVEA_TASK(fovea::explain::Explain, "explain")
