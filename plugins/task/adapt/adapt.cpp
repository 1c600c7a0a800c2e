#include "copy.hpp"
#include "networks.hpp"
#include "report.hpp"
#include "tasks/home/home.hpp"
#include "tasks/home/labels.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/records/growth.hpp"
#include "tasks/pipeline/records/latest.hpp"

namespace fovea::adapt {
namespace {

using pipeline::Decision;
using results::Row;
using results::Rows;

void refuse_unsuited(const pipeline::Setup& setup) {
    if (!setup.predictor.model().options()["weights"].is_text())
        throw InputError("this model has no file of weights, so no adapted copy of it can be saved\n"
                         "save its state dict or export it to ONNX, or fit a threshold with the task \"calibrate\"");
    if (!setup.decision.threshold())
        throw InputError(
            "adapting needs two answers, a healthy and a diseased one\nname the first in decision.healthy; "
            "merge more classes with decision.groups, and cut a score with decision.cuts");
}

void refuse_too_few(const Rows& labelled) {
    constexpr std::size_t least = 5;
    std::array<std::set<int>, 2> patients;
    for (const Row& row : labelled) patients.at(row.diseased ? 1 : 0).insert(row.patient);
    if (std::min(patients[0].size(), patients[1].size()) < least)
        throw InputError(
            fmt::format("task.labels has {} healthy and {} diseased patients\nadapting needs at least {} of each, so "
                        "grade more photographs",
                        patients[0].size(), patients[1].size(), least));
}

home::Sides sides_of(const Decision& decision, const std::string& select) {
    home::Sides sides{select, {}, decision.answers()};
    if (!decision.healthy(0)) std::ranges::reverse(sides.answers);
    for (const std::string& name : decision.classes())
        sides.healthy.push_back(decision.healthy(decision.answer_for(name).value()));
    return sides;
}

/// The head that answers as the decision does, also for a score that lies just on the threshold.
Head head_of(const Decision& decision, const home::Sides& sides) {
    const double sign = decision.scores() && !sides.healthy.front() ? -1 : 1;
    return {.weights = {sign}, .offset = sign * (1e-12 - decision.threshold().value())};
}

/// Fits a model to a clinic with a few labels. Beside the images, it records its "labels" and its "choice".
class Adapt {
public:
    struct Options : pipeline::SetupOptions {
        std::filesystem::path labels;
    };

    static void declare(Params<Options>& params) {
        params.about(
            "Fits a model's threshold, batch norms and head to a new clinic, as far as a few labels support it");
        params.figures(results::with_common_keys({"kept", "labelled", "before", "after", "gain", "tried"}));
        Options::declare_setup(params);
        params.add("labels", &Options::labels, "A site run's to-label.csv, filled in: the columns image and label")
            .required();
    }

    Adapt(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        const pipeline::Setup& setup = setup_.emplace(host_, options_, pipeline::Labels::any);
        refuse_unsuited(setup);
        labels_ = home::read_labels(options_.labels, setup);
        return setup.plan();
    }

    std::vector<std::string> inspect() { return pipeline::inspect(host_, *setup_, options_.batch_size); }

    void run(Run run) {
        pipeline::admit_new_images(run, setup_->data);
        pipeline::predict_images(host_, run, *setup_, options_.batch_size, home::appearance_recorder());
        setup_->predictor.refuse_batch_dependence();
        results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::any);
        home::apply_labels(answers, labels_);
        const Rows labelled = answers.answered().where(home::is_labelled);
        refuse_too_few(labelled);

        const home::Sides sides = sides_of(setup_->decision, options_.decision.select);
        const std::optional<Trainer> trainer = renormalised(host_, *setup_, answers.answered(), options_.seed);
        const std::vector<Candidate> candidates = candidates_for(labelled, sides, trainer);
        const Choice choice = choose(candidates, labelled.patients());
        const Candidate& kept = candidates[choice.kept];
        Head head = kept.fit(kept.examples);
        if (!head.layers.empty() || setup_->decision.scores()) {
            const double scale = log_odds_scale(choice.trials[choice.kept].scores, kept.examples);
            for (double& weight : head.weights) weight *= scale;
            head.offset *= scale;
        }

        std::filesystem::remove_all(run.directory() / model_folder / home::base_folder);
        const Value base =
            kept.renormalised ? save_network(run, *trainer) : copy_network(run, setup_->predictor.model());
        write_model(run, answers, {.base = base, .sides = sides, .head = head});
        pipeline::record_latest(run, "labels/", labels_);
        pipeline::record_latest(run, "choice/", choice);
    }

    Summary summarise(Run run) const {
        const Value choice = pipeline::latest_record(run, "choice/");
        if (choice.is_null())
            return {"Adapting to a clinic", Value::table(), {blocks::Text{"Nothing is fitted yet.", "finding"}}};
        results::RecordedAnswers answers(run, options_.decision, pipeline::Labels::any);
        home::apply_labels(answers, pipeline::latest_record(run, "labels/").as<home::Labels>());
        Summary summary = report(answers.answered().where(home::is_labelled), choice.as<Choice>(), options_.seed);
        answers.complete(summary);
        return summary;
    }

private:
    /// From the least change to the greatest. A head needs no lead, since its penalty already holds it back.
    /// New statistics need a clear one: they change the whole network, and on real cameras have seldom helped.
    std::vector<Candidate> candidates_for(const Rows& labelled, const home::Sides& sides,
                                          const std::optional<Trainer>& trainer) const {
        const Model& model = setup_->predictor.model();
        const Head as_it_is = head_of(setup_->decision, sides);
        const Head new_head{layers_for_head(model)};
        std::vector<int> channels(new_head.layers.size());
        std::ranges::transform(new_head.layers, channels.begin(),
                               [&](const std::string& name) { return model.layer(name).channels; });

        std::vector<Candidate> all;
        const auto add = [&](const Model& network, bool renormalised) {
            const home::Base base(network, sides);
            const std::string prefix = renormalised ? "batch norm and " : "";
            const double doubt = renormalised ? 2 : 1;
            const Examples scores = examples_of(host_, *setup_, base, {}, labelled);
            all.push_back({renormalised ? "batch norm" : "nothing", renormalised, doubt,
                           [=](const Examples&) { return Head(as_it_is); }, scores});
            all.push_back(
                {prefix + "threshold", renormalised, doubt, std::bind_front(fit_threshold, as_it_is), scores});
            if (!channels.empty())
                all.push_back({prefix + "head", renormalised, renormalised ? doubt : 0,
                               std::bind_front(fit_ridge, new_head, channels),
                               examples_of(host_, *setup_, base, new_head.layers, labelled)});
        };
        add(model, false);
        if (trainer) add(*trainer, true);
        return all;
    }

    /// The clinic is its home from now on.
    void write_model(Run run, const results::RecordedAnswers& answers, home::Adaptation adaptation) const {
        // Opening the copy also shows that it is whole.
        adaptation.base_hash = Model(host_, adaptation.base_in(run.directory() / model_folder)).info().hash;

        pipeline::Provenance seen = setup_->trained_on;
        for (const Rows labelled = answers.answered().where(home::is_labelled); const Row& row : labelled) {
            seen.photographs.insert(row.of->hash);
            seen.add_patient(setup_->data.dataset(), setup_->data.items()[row.of->index]);
        }
        pipeline::write_provenance(run, model_folder, seen);
        home::write_home(run, model_folder, home::Photographs::of(answers, answers.answered()),
                         setup_->predictor.info());
        run.write(std::string(model_folder) + '/' + home::head_file, files::write_json(adaptation) + '\n');
    }

    Options options_;
    Host host_;
    std::optional<pipeline::Setup> setup_;
    home::Labels labels_;
};

} // namespace
} // namespace fovea::adapt

FOVEA_TASK(fovea::adapt::Adapt, "adapt")
