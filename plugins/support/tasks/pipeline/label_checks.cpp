#include "tasks/pipeline/label_checks.hpp"

#include "tasks/decision/labels.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fovea::pipeline {
namespace {

using decision::listed, decision::Meaning, decision::meaning_of, decision::Names;

Names labels_in_use(const Data& data) {
    Names labels;
    for (const auto& [label, count] : data.labels()) labels.push_back(label);
    return labels;
}

/// What `label_map` renames labels to.
Names mapped_labels(const Data& data) {
    Names labels;
    for (const Value& label : data.dataset().options()["label_map"].items()) labels.push_back(label.text());
    return labels;
}

/// Whether the data has such a label anywhere, for a sample or a part of a split may lack it by chance.
bool lists_any(const Data& data, const Names& labels) {
    const auto is_wanted = [&](const std::string& label) { return find_name(labels, label).has_value(); };
    return std::ranges::any_of(labels_in_use(data), is_wanted) || std::ranges::any_of(mapped_labels(data), is_wanted) ||
           std::ranges::any_of(data.dataset().list(), is_wanted, &Item::label);
}

bool any_means(const Names& labels, Meaning meaning) {
    return std::ranges::count(labels, meaning, meaning_of) > 0;
}

bool is_healthy(const Decision& decision, const std::string& label) {
    return decision.healthy(*decision.answer_for(label));
}

} // namespace

void skip_ungraded(Data& data, const Names& named, Ungradable ungradable) {
    const Names labels = labels_in_use(data);
    const bool keeps_ungradable =
        ungradable == Ungradable::kept || any_means(labels, Meaning::gradable) || any_means(named, Meaning::gradable);
    Names ungraded = labels;
    std::erase_if(ungraded, [&](const std::string& label) {
        const Meaning meaning = meaning_of(label);
        return find_name(named, label) ||
               (meaning != Meaning::unknown && (meaning != Meaning::ungradable || keeps_ungradable));
    });
    if (ungraded.empty()) return;
    if (ungraded == labels)
        throw InputError(fmt::format("each label of the data means that there is no grade: {}\nrename them with "
                                     "data.label_map, or set data.labelled = false",
                                     listed(labels)));
    for (std::size_t i = 0; i < data.items().size(); ++i)
        if (const Item& item = data.items()[i]; item.skipped.empty() && find_name(ungraded, item.label))
            data.skip(i, fmt::format("its label, \"{}\", means that it has no grade", item.label));
}

bool measures(const Decision& decision, const DecisionOptions& options, const ModelInfo& model,
              const std::map<std::string, std::size_t>& labels) {
    if (!decision.scores() || !decision.answers().empty() || !options.healthy.empty()) return false;
    std::ptrdiff_t lead = 0; // of the numbers over the words
    bool classes = !options.max_change;
    for (const auto& [label, count] : labels) {
        const bool number = !std::isnan(decision::number_in(label));
        lead += (number ? 1 : -1) * static_cast<std::ptrdiff_t>(count);
        classes = classes && (label == "0" || label == "1" || !number || find_name(model.classes, label) ||
                              meaning_of(label) == Meaning::unknown);
    }
    return lead > 0 && !classes;
}

void refuse_other_than_numbers(const Data& data) {
    for (const Item& item : data.items())
        if (item.skipped.empty() && std::isnan(decision::number_in(item.label)))
            throw InputError(fmt::format("the label of {} is \"{}\", where the others are numbers\ngive a plain "
                                         "number, or leave it blank",
                                         item.name, item.label));
}

void refuse_unknown_labels(const Data& data, const Decision& decision) {
    const Names labels = labels_in_use(data);
    const auto unknown_among = [&](const auto& is_unknown) {
        Names unknown;
        std::ranges::copy_if(labels, std::back_inserter(unknown), is_unknown);
        return unknown;
    };
    if (const Names unknown = unknown_among([&](const auto& label) { return !decision.answer_for(label); });
        !unknown.empty())
        throw InputError(fmt::format(
            "the data has labels that the model does not know: {}\nthe data's labels: {}\nthe model's classes: "
            "{}\nrename or merge labels with data.label_map = {{ \"{}\" = \"CLASS\" }}, or name the classes with "
            "model.classes{}",
            listed(unknown), listed(labels), listed(decision.classes()), unknown.front(),
            decision.scores() && decision.answers().size() == 2
                ? "\nfor a detector it is enough to list the healthy labels in decision.healthy"
                : ""));
    if (!decision.takes_any_label()) return;
    const bool has_healthy =
        std::ranges::any_of(labels, [&](const auto& label) { return is_healthy(decision, label); });
    const Names doubtful = unknown_among([&](const std::string& label) {
        return !is_healthy(decision, label) &&
               (meaning_of(label) == Meaning::healthy || (label == "0" && !has_healthy));
    });
    if (!doubtful.empty())
        throw InputError(fmt::format("the label \"{0}\" is not in decision.healthy, so it would count as diseased\nadd "
                                     "it there, or set data.label_map = {{ \"{0}\" = \"diseased\" }}",
                                     doubtful.front()));
}

void refuse_open_order(const Data& data, const ModelInfo& model, const DecisionOptions& options) {
    if (!model.classes.empty() || model.outputs < 2 || !options.select.empty()) return;
    const Names numbers = decision::indices(model.outputs);
    // A label that `label_map` gives is the place of an output.
    const Names mapped = mapped_labels(data);
    Names labels = labels_in_use(data);
    std::erase_if(labels, [&](const std::string& label) { return find_name(mapped, label).has_value(); });
    const auto is_number = [&](const std::string& label) { return find_name(numbers, label).has_value(); };
    if (labels.empty() || !std::ranges::all_of(labels, is_number)) return;

    const auto refuse = [&](const std::string& doubt) {
        throw InputError(fmt::format("the model does not name its {} outputs, and {}\nlist the labels in the order of "
                                     "the outputs in model.classes",
                                     model.outputs, doubt));
    };
    Names as_text = numbers;
    std::ranges::sort(as_text);
    if (std::ranges::any_of(labels, [&](const std::string& label) { return as_text[std::stoul(label)] != label; }))
        refuse("they may follow the labels' numbers, but ImageFolder and Keras sort such labels as text: " +
               listed(as_text));
    const bool config_has_zero = find_name(options.healthy, "0") || !options.groups.empty();
    if (!config_has_zero && !lists_any(data, {"0"}))
        refuse("no image has the label 0, so the first output may stand for 0 or for 1");
}

void refuse_if_none_is_healthy(Host host, const Data& data, const Decision& decision, const DecisionOptions& options) {
    const Names labels = labels_in_use(data);
    if (!decision.takes_any_label() || labels.empty() || find_name(labels, "diseased") ||
        std::ranges::any_of(labels, [&](const std::string& label) { return is_healthy(decision, label); }))
        return;
    const std::string fact = "every label of the data counts as diseased: " + listed(labels);
    // A calibrator's healthy labels were found in its data, and the grade 0 cannot be misspelt.
    const bool typed = !options.healthy.empty() && !find_name(options.healthy, "0");
    if (typed && labels.size() > 1 && !lists_any(data, options.healthy))
        throw InputError(fmt::format("{}\nlist the healthy ones in decision.healthy; if there are none, set "
                                     "data.label_map = {{ \"{}\" = \"diseased\" }}",
                                     fact, labels.front()));
    host.warn(fact + "\nif some mean healthy, list them in decision.healthy");
}

void refuse_reversed_output(const Data& data, Predictor& predictor, const Decision& decision) {
    if (decision.scores() || !decision.takes_any_label()) return;
    const Names labels = labels_in_use(data);
    if (labels.size() != 2 || is_healthy(decision, labels[0]) == is_healthy(decision, labels[1])) return;
    const std::string& healthy = labels[is_healthy(decision, labels[0]) ? 0 : 1];
    const std::string& diseased = labels[is_healthy(decision, labels[0]) ? 1 : 0];
    if (healthy < diseased && files::lower_case(healthy) < files::lower_case(diseased)) return;

    constexpr std::size_t most_of_each = 24;
    std::array<std::vector<double>, 2> scores; // of the healthy, and of the diseased
    for (std::size_t i = 0; i < data.items().size(); ++i) {
        const Item& item = data.items()[i];
        std::vector<double>& own = scores.at(item.label == diseased ? 1 : 0);
        if (!item.skipped.empty() || own.size() == most_of_each) continue;
        const Loaded image = data.load(i, predictor.fit());
        if (!image.skipped.empty()) continue;
        predictor.forward(1,
                          [&](std::size_t, Image out) { std::ranges::copy(image.picture.view().values(), out.data); });
        own.push_back(decision.disease_score(predictor.outputs(0, item.name)));
    }
    std::ptrdiff_t lead = 0; // of the pairs in the right order over those in the wrong one
    for (const double score : scores[1])
        lead += std::ranges::count_if(scores[0], [&](double other) { return other < score; }) -
                std::ranges::count_if(scores[0], [&](double other) { return other > score; });
    if (lead < 0)
        throw InputError(fmt::format("the model does not name its one output, which is mostly higher for \"{0}\" than "
                                     "for \"{1}\", as if its training had sorted the labels\nif it stands for \"{0}\", "
                                     "set model.classes = [\"{1}\", \"{0}\"]; if for \"{1}\", [\"{0}\", \"{1}\"]",
                                     healthy, diseased));
}

} // namespace fovea::pipeline
