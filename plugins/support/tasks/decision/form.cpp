#include "tasks/decision/form.hpp"

#include "tasks/decision/calibration.hpp"
#include "tasks/decision/labels.hpp"
#include "tasks/decision/mask_form.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace fovea::decision {
namespace {

using pipeline::find_name;

constexpr double never = -std::numeric_limits<double>::infinity();

/// A probability that float32 rounded to 0 counts as the least that it can hold, so that margins stay finite.
double logarithm(double probability) {
    return std::log(std::max<double>(probability, std::numeric_limits<float>::denorm_min()));
}

double log_sum_exp(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// One logit z, which counts as the two classes 0 and z; or one score, which cuts divide into classes.
struct OneOutput : Form {
    OneOutput(const Options& options, const ModelInfo& model) : Form(model) {
        Names given = std::exchange(classes, {});
        if (model.outputs > 1) {
            selected = class_named(given, options.select, "select");
            if (!scores) sigmoids = given;
            negatives = std::exchange(given, {given[*selected]});
        }
        if (!scores || !options.cuts.empty()) name_sides(options, given);
    }

    void name_sides(const Options& options, const Names& given) {
        const std::size_t count = scores ? options.cuts.size() + 1 : 2;
        const bool unnamed = !selected && given == indices(given.size());
        if (unnamed || (given.size() == 1 && count > 2)) classes = indices(count);
        else if (given.size() == 1) classes = {"not " + given.front(), given.front()};
        else if (given.size() == count) classes = given;
        else
            throw InputError(
                fmt::format("model.classes has {} names, but the decision has {} classes", given.size(), count));
        two_sided = count == 2;

        // A model that names one side or none learns its healthy labels from the config.
        if (!two_sided || (!unnamed && given.size() == 2)) return;
        // Among several healthy labels, 0 and 1 are grades, not the model's two sides.
        for (const std::string& name : options.healthy)
            if ((unnamed && options.healthy.size() > 1) || !find_name(classes, name)) negatives.push_back(name);
        open = unnamed && (!negatives.empty() || options.healthy == Names{"0"});
        if (unnamed && !negatives.empty()) classes = {"healthy", "diseased"};
    }

    Numbers logits(Outputs outputs) const override { return {0, sigmoid_logits(outputs)[selected.value_or(0)]}; }

    std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const override {
        std::vector<float> weights(outputs);
        weights[selected.value_or(0)] = chosen == 0 ? -1 : 1;
        return weights;
    }
};

/// A sigmoid for each class.
struct MultiLabel : Form {
    MultiLabel(const Options& options, const ModelInfo& model) : Form(model) {
        multi_label = true;
        sigmoids = classes;
        none_class = find_name(options.healthy, "none") && !find_name(classes, "none");
        if (none_class) classes.emplace_back("none");
        for (const std::string& name : options.healthy)
            if (!find_name(classes, name))
                throw InputError(fmt::format(
                    "decision.healthy names \"{0}\", which is no class of the model\nif it means that no sigmoid "
                    "reaches 0.5, write \"none\", and set data.label_map = {{ \"{0}\" = \"none\" }}\nits classes are: "
                    "{1}",
                    name, listed(classes)));
    }

    Numbers logits(Outputs outputs) const override {
        Numbers all = sigmoid_logits(outputs);
        if (none_class) all.push_back(0);
        return all;
    }

    /// "none" is as probable as the largest sigmoid is not.
    Numbers logits_for_probabilities(Outputs outputs) const override {
        Numbers all = sigmoid_logits(outputs);
        if (none_class) all.push_back(-std::ranges::max(all));
        return all;
    }

    Numbers probabilities(Numbers logits) const override {
        std::ranges::transform(logits, logits.begin(), calibration::logistic);
        return logits;
    }

    Numbers log_odds(Numbers logits) const override { return logits; }

    std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const override {
        return chosen == outputs ? std::vector(outputs, -1.0F) : Form::output_weights(chosen, outputs);
    }
};

/// A sigmoid for each grade that is reached.
struct Grades : Form {
    explicit Grades(const ModelInfo& model) : Form(model) {
        const auto outputs = static_cast<std::size_t>(model.outputs);
        if (model.classes.size() != outputs && model.classes.size() != outputs + 1)
            throw InputError(fmt::format("an ordinal model with {0} outputs has {1} grades, or {0} if its first output "
                                         "stands for the lowest grade\nname them in model.classes, from the lowest up",
                                         outputs, outputs + 1));
        ordered = true;
        for (const std::string& grade : std::span(classes).last(outputs)) sigmoids.push_back("from_" + grade);
    }

    /// The log odds that each grade but the lowest is reached. Counting those above 0 takes no notice of their order,
    /// so they are sorted. If the lowest grade has an output too, the count is one too many, and the greatest goes.
    Numbers levels(Outputs outputs) const override {
        Numbers reached = sigmoid_logits(outputs);
        std::ranges::sort(reached, std::greater());
        if (reached.size() == classes.size()) reached.erase(reached.begin());
        return reached;
    }

    /// A grade's probability is the difference of two neighbouring sigmoids.
    Numbers logits(Outputs outputs) const override {
        const auto log_sigmoid = [](double logit) { return -log_sum_exp(0, -logit); };
        const Numbers reached = levels(outputs);
        Numbers logs{log_sigmoid(-reached.front())};
        for (std::size_t i = 1; i < reached.size(); ++i)
            logs.push_back(log_sigmoid(reached[i - 1]) + log_sigmoid(-reached[i]) +
                           logarithm(-std::expm1(reached[i] - reached[i - 1])));
        logs.push_back(log_sigmoid(reached.back()));
        return logs;
    }

    /// The output that says that the grade is reached; for the lowest grade, that the next one is not.
    std::vector<float> output_weights(std::size_t chosen, std::size_t outputs) const override {
        std::vector<float> weights(outputs);
        weights[std::max<std::size_t>(chosen, 1) + outputs - classes.size()] = chosen == 0 ? -1 : 1;
        return weights;
    }
};

} // namespace

Form::Form(const ModelInfo& model)
    : classes(model.classes.empty() && model.output != "mask" ? indices(model.outputs) : model.classes),
      scores(model.output == "score"), gives_probabilities(model.output == "probabilities"), ordered(scores) {}

Numbers Form::logits(Outputs outputs) const {
    Numbers all(outputs.begin(), outputs.end());
    if (!gives_probabilities) return all;
    if (const double sum = std::reduce(all.begin(), all.end()); std::abs(sum - 1) > 0.05)
        throw InputError(fmt::format("the model's probabilities add up to {:.3g}, not 1\nset model.problem = "
                                     "\"multi-label\" if each class has a sigmoid, or \"ordinal\" if each output says "
                                     "that a grade is reached",
                                     sum));
    std::ranges::transform(all, all.begin(), logarithm);
    return all;
}

Numbers Form::probabilities(Numbers logits) const {
    const double total = std::accumulate(logits.begin(), logits.end(), never, log_sum_exp);
    for (double& each : logits) each = std::exp(each - total);
    return logits;
}

// Taking a share off the total loses no digits unless it is the greatest share.
Numbers Form::log_odds(Numbers logits) const {
    const auto top = std::ranges::max_element(logits);
    const double below = std::accumulate(logits.begin(), top, never, log_sum_exp);
    const double others = std::accumulate(top + 1, logits.end(), below, log_sum_exp);
    const double total = log_sum_exp(others, *top);
    for (double& each : logits) each -= &each == &*top ? others : total + std::log1p(-std::exp(each - total));
    return logits;
}

std::vector<float> Form::output_weights(std::size_t chosen, std::size_t outputs) const {
    std::vector<float> weights(outputs);
    weights[chosen] = 1;
    return weights;
}

Numbers Form::merged(const Numbers& logits, const std::vector<int>& group_of_class, std::size_t count) const {
    Numbers groups(count, never);
    for (std::size_t i = 0; i < logits.size(); ++i) {
        double& group = groups[group_of_class[i]];
        group = multi_label ? std::max(group, logits[i]) : log_sum_exp(group, logits[i]);
    }
    return groups;
}

Numbers Form::sigmoid_logits(Outputs outputs) const {
    Numbers all(outputs.begin(), outputs.end());
    if (gives_probabilities)
        for (double& each : all) each = logarithm(each) - logarithm(1 - each);
    return all;
}

std::shared_ptr<const Form> form_of(const Options& options, const ModelInfo& model) {
    if (model.output == "mask") return std::make_shared<MaskForm>(options, model);
    if (model.outputs == 1) return std::make_shared<OneOutput>(options, model);
    if (model.problem == "ordinal") return std::make_shared<Grades>(model);
    if (const auto names = std::ssize(model.classes); names > 0 && names != model.outputs)
        throw InputError(fmt::format("model.classes has {} names, but the model has {} outputs{}", names, model.outputs,
                                     names == model.outputs + 1
                                         ? "\nif each says that a grade is reached, set model.problem = \"ordinal\""
                                         : ""));
    if (!options.select.empty()) return std::make_shared<OneOutput>(options, model);
    if (model.problem == "multi-label") return std::make_shared<MultiLabel>(options, model);
    return std::make_shared<Form>(model);
}

Names indices(std::size_t count) {
    Names names(count);
    for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i);
    return names;
}

std::size_t class_named(const Names& classes, const std::string& name, const char* key) {
    if (const auto index = find_name(classes, name)) return *index;
    throw InputError(fmt::format(
        "decision.{} names \"{}\", which is no class of the model\nits classes are: {}{}", key, name, listed(classes),
        classes == indices(classes.size()) ? "\nname its outputs in order, as in model.classes=[dr,normal]" : ""));
}

} // namespace fovea::decision
