#include "inputs.hpp"

#include "fitting.hpp"
#include "tasks/identity/patient.hpp"

namespace fovea::calibrate {

void Options::declare(Params<Options>& params) {
    params.add("seed", &Options::seed, "Seed of every random choice").top_level();
    params.plugin("calibrator", &Options::method, "calibrator", "What is fitted").top_level().or_default();
    params.plugin("data", &Options::data, "dataset", "Labelled photographs that the model was not trained on")
        .top_level();
    params.plugin("model", &Options::model, "model", "The detector or classifier that scores them").top_level();
    params.add("decision", &Options::decision, "Its `healthy` names the healthy labels").top_level();
    params.add("batch_size", &Options::batch_size, "Images that the model sees at once").range(1, 4096);
    params.add("scores", &Options::scores,
               "Instead of data and model: a table of score, label (1 is diseased) and perhaps group");
    params
        .add("sensitivity", &Options::sensitivity,
             "The threshold finds this share of the diseased; without it, it has "
             "the greatest sum of sensitivity and specificity")
        .range(0.01, 1);
    params
        .add("confidence", &Options::confidence,
             "Lower the threshold until that sensitivity holds on new patients with this confidence, such as 0.95")
        .range(0.5, 0.9999);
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
    if (confidence && sensitivity.value_or(1) == 1)
        throw InputError(
            "task.confidence needs a sensitivity below 1 to be sure of\ngive one, as in task.sensitivity = 0.9");
    if (!decision.cuts.empty() || decision.threshold)
        throw InputError(
            "task \"calibrate\" chooses the threshold itself\nleave out decision.cuts and decision.threshold; "
            "task.sensitivity steers it");
    if (decision.min_dice || decision.max_change || !decision.mask_values.empty())
        throw InputError("task \"calibrate\" takes no mask or measurement\n"
                         "leave out decision.min_dice, decision.mask_values and decision.max_change");
}

pipeline::Decision sides_of(const ModelInfo& model, const Options& options, const Value& fitted) {
    if (fitted.is_null()) return pipeline::healthy_or_not(options.decision, model);
    return pipeline::decide(options.decision, model, fitted.as<pipeline::Fitted>());
}

void check_images(const pipeline::Data& data, const pipeline::Decision& sides, const Options& options) {
    pipeline::refuse_unknown_labels(data, sides);
    Sample unscored;
    std::map<std::string, int> first_of;
    for (const Item& item : data.items()) {
        if (!item.skipped.empty()) continue;
        const auto own = static_cast<int>(unscored.size());
        unscored.add(undefined, !sides.healthy(*sides.answer_for(item.label)),
                     first_of.try_emplace(pipeline::patient_key(item), own).first->second);
    }
    refuse_too_few(unscored.of_class(false).size(), unscored.of_class(true).size(), "the data");
    refuse_unreachable(unscored, {options.sensitivity, options.confidence}, "the data");
}

} // namespace fovea::calibrate
