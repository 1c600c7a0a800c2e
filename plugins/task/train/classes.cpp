#include "classes.hpp"

#include "tasks/decision/labels.hpp"
#include "tasks/pipeline/label_checks.hpp"

#include <fmt/ranges.h>

namespace fovea::train {
namespace {

using decision::listed;

/// Those that differ only in case count once.
std::vector<std::string> labels_of(const pipeline::Data& data) {
    std::vector<std::string> labels;
    for (const auto& [label, count] : data.labels())
        if (!pipeline::find_name(labels, label)) labels.push_back(label);
    return labels;
}

void require_among(const std::vector<std::string>& labels, const std::vector<std::string>& names, const char* key) {
    for (const std::string& name : names)
        if (!pipeline::find_name(labels, name))
            throw InputError(fmt::format("{} names \"{}\", which no image has as its label\n{}", key, name,
                                         labels.empty() ? "the data has no labels; leave it out if every eye is healthy"
                                                        : "the labels are: " + listed(labels)));
}

} // namespace

void skip_ungraded(pipeline::Data& data, const Trainer& trainer, const recipe::Options& options) {
    const bool detector = trainer.training().detector;
    // The one label of a detector's eyes is healthy, and the two of a classifier are its classes, as -1 and 1 may be.
    if (labels_of(data).size() <= (detector ? 1U : 2U)) return;
    std::vector<std::string> named = trainer.info().classes;
    for (const auto& more : {options.decision.healthy, options.class_weights.keys()})
        named.insert(named.end(), more.begin(), more.end());
    pipeline::skip_ungraded(data, named, detector ? pipeline::Ungradable::skipped : pipeline::Ungradable::kept);
}

void check_labels(const pipeline::Data& data, const Trainer& trainer, const recipe::Options& options) {
    const std::vector<std::string> labels = labels_of(data);
    if (trainer.training().detector) {
        if (options.decision.healthy.empty() && labels.size() > 1)
            throw InputError(trainer.title() + " learns from healthy eyes alone, and the data has the labels " +
                             listed(labels) + "\nsay which are healthy, as in decision.healthy = [\"normal\"]");
        if (!options.class_weights.is_null() || options.worst_of > 1 ||
            (!options.monitor.empty() && options.monitor != "auc"))
            throw InputError(trainer.title() +
                             " is a detector, and has no classes\nleave out task.class_weights, worst_of and monitor");
    } else if (labels.size() < 2) {
        throw InputError(
            "a classifier needs images of at least two classes\nput each class in a sub-folder of its own");
    }
    require_among(labels, options.decision.healthy, "decision.healthy");
    require_among(labels, options.class_weights.keys(), "task.class_weights");
}

std::vector<std::string> classes_of(const pipeline::Data& data, const Trainer& trainer) {
    std::vector<std::string> labels = labels_of(data);
    const std::vector<std::string>& own = trainer.info().classes;
    if (std::ranges::is_permutation(own, labels, pipeline::same_name)) return own;
    if (trainer.options().has("classes"))
        throw InputError(fmt::format("model.classes is {}, but the data's labels are {}\nleave it out to train a new "
                                     "head, or rename the labels with data.label_map",
                                     listed(own), listed(labels)));
    return labels;
}

std::vector<double> class_weights(const Value& given, const std::vector<std::string>& classes,
                                  const std::vector<std::int32_t>& labels) {
    if (given.is_null()) return {};
    std::vector weights(classes.size(), 1.0);
    for (const std::string& name : given.keys()) weights[*pipeline::find_name(classes, name)] = given[name].number();
    if (given.is_table()) return weights;
    // As scikit-learn balances them.
    for (std::size_t i = 0; i < classes.size(); ++i)
        if (const auto count = std::ranges::count(labels, static_cast<std::int32_t>(i)); count > 0)
            weights[i] = 1.0 * labels.size() / classes.size() / count;
    return weights;
}

} // namespace fovea::train
