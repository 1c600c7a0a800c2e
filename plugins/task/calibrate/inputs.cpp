#include "inputs.hpp"

#include "pipeline/trained.hpp"
#include "sample.hpp"

namespace fovea::calibrate {

void Options::declare(Params<Options>& params) {
    params.add("seed", &Options::seed, "Seed of every random choice").top_level();
    params.plugin("calibrator", &Options::method, "calibrator", "What is fitted").top_level().or_default();
    params.plugin("data", &Options::data, "dataset", "Labelled photographs that the model was not trained on")
        .top_level();
    params.plugin("model", &Options::model, "model", "The detector that scores them").top_level();
    params.add("decision", &Options::decision, "Its `healthy` names the healthy labels").top_level();
    params.add("batch_size", &Options::batch_size, "Images that the model sees at once").range(1, 4096);
    params.add("scores", &Options::scores,
               "Instead of data and model: a table of score, label (1 is diseased) and perhaps group");
    params
        .add("sensitivity", &Options::sensitivity,
             "The threshold finds this share of the diseased; without it, it has "
             "the greatest sum of sensitivity and specificity")
        .range(0.01, 1);
    params.add("apply", &Options::apply, "A table with a column score, to be answered in probabilities.csv");
}

void Options::check() const {
    constexpr const char* either = "\ngive either task.scores, or both [data] and [model]";
    if (!scores.empty() && (from_images() || !data.is_null()))
        throw InputError(std::string("task \"calibrate\" has two sources of scores") + either);
    const bool only_applies = already_fitted() && !apply.empty();
    if (from_images() == data.is_null() || (scores.empty() && !from_images() && !only_applies))
        throw InputError(std::string("task \"calibrate\" has no labelled scores") + either);
    if (already_fitted() && sensitivity)
        throw InputError(
            "task.sensitivity cannot move the threshold of calibrator.fitted\nleave out `fitted` to fit anew");
    if (!decision.cuts.empty() || decision.threshold)
        throw InputError(
            "task \"calibrate\" chooses the threshold itself\nleave out decision.cuts and decision.threshold; "
            "task.sensitivity steers it");
}

void check_images(const pipeline::Setup& setup, const Options& options) {
    const pipeline::Decision sides = pipeline::healthy_or_not(options.decision, setup.predictor.info());
    pipeline::refuse_unknown_labels(setup.data, sides);
    std::size_t healthy = 0;
    std::size_t diseased = 0;
    for (const auto& [label, count] : setup.data.labels())
        (sides.healthy(*sides.answer_for(label)) ? healthy : diseased) += count;
    refuse_too_few(healthy, diseased, "the data");
}

std::size_t count_trained_on(const pipeline::Setup& setup) {
    const std::set<std::string> hashes = pipeline::trained_hashes(setup.predictor.model());
    if (hashes.empty()) return 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < setup.data.items().size(); ++i)
        if (setup.data.items()[i].skipped.empty() && hashes.contains(setup.data.hash(i))) ++count;
    return count;
}

} // namespace fovea::calibrate
