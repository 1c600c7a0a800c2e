#include "tasks/decision/rule.hpp"

#include "tasks/decision/calibration.hpp"
#include "tasks/decision/labels.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace fovea::decision {
namespace {

using pipeline::find_name;

std::string among(const Names& answers) {
    return answers.size() > 12 ? fmt::format("{} classes", answers.size()) : fmt::to_string(fmt::join(answers, ", "));
}

struct Threshold : Rule {
    Threshold(const Rule& rule, double from) : Rule(rule), log_odds(from), diseased(healthy.at(0) ? 1 : 0) {}

    Numbers evidence(Outputs outputs) const override {
        Numbers both = Rule::evidence(outputs);
        if (form->multi_label) both[1 - diseased] = 0;
        both[diseased] -= log_odds;
        return both;
    }

    int answer(Outputs outputs) const override {
        const Numbers both = evidence(outputs);
        return both[diseased] >= both[1 - diseased] ? diseased : 1 - diseased;
    }

    std::optional<double> threshold() const override { return log_odds; }

    std::string in_words() const override {
        return fmt::format("{} from a probability of {:.6g} up, else {}", answers[diseased],
                           calibration::logistic(log_odds), answers[1 - diseased]);
    }

    double log_odds;
    int diseased;
};

/// The class is the number of cuts passed: by a score, or by the levels of grades, which are cut at 0.
struct Cuts : Rule {
    explicit Cuts(const Rule& rule) : Rule(rule) {}

    Numbers past_cuts(Outputs outputs) const {
        Numbers past = form->levels(outputs);
        if (!cuts.empty()) past.assign(cuts.size(), double{past.front()});
        for (std::size_t i = 0; i < cuts.size(); ++i) past[i] -= cuts[i];
        return past;
    }

    /// Minus the distance to each answer's nearest stretch between two cuts: 0 for the answer given.
    Numbers evidence(Outputs outputs) const override {
        const Numbers past = past_cuts(outputs);
        Numbers nearest(answers.size(), -std::numeric_limits<double>::infinity());
        for (std::size_t i = 0; i < answer_of_class.size(); ++i) {
            const double distance = std::max({i == 0 ? 0 : -past[i - 1], i == past.size() ? 0 : past[i], 0.0});
            nearest[answer_of_class[i]] = std::max(nearest[answer_of_class[i]], -distance);
        }
        return nearest;
    }

    /// A score on a cut belongs to the class above it; an ordinal output must pass 0.5.
    int answer(Outputs outputs) const override {
        const auto passes = [&](double past) { return form->scores ? past >= 0 : past > 0; };
        return answer_of_class.at(std::ranges::count_if(past_cuts(outputs), passes));
    }

    std::optional<double> threshold() const override {
        if (cuts.size() > 1) return std::nullopt;
        return cuts.empty() ? 0 : cuts.front();
    }

    std::string in_words() const override {
        if (!form->scores) return among(answers) + ", by the number of outputs whose probability is above 0.5";
        if (cuts.empty()) return "a score, with no cut";
        return fmt::format("{}, as the score is cut at {}", among(answers), fmt::join(cuts, ", "));
    }
};

std::vector<int> group_of_each(const Names& classes, const std::map<std::string, Names>& groups) {
    std::vector<int> numbers(classes.size(), -1);
    for (int next = 0; const auto& [group, members] : groups) {
        if (members.empty()) throw InputError(fmt::format("decision.groups.{} is empty", group));
        for (const std::string& member : members)
            if (std::exchange(numbers[class_named(classes, member, "groups")], next) >= 0)
                throw InputError(fmt::format("decision.groups names \"{}\" twice", member));
        ++next;
    }
    if (const auto lost = std::ranges::find(numbers, -1); lost != numbers.end())
        throw InputError(fmt::format("decision.groups leaves out \"{}\"\nput each class in one group",
                                     classes[lost - numbers.begin()]));
    if (groups.size() < 2) throw InputError("decision.groups needs at least two groups");
    return numbers;
}

/// One output stands for the disease, unless its name says otherwise. Of two named classes either may be the healthy
/// one, until a threshold says that the second is referred.
bool first_class_is_healthy(const Form& form, const Options& options) {
    if (!form.two_sided || meaning_of(form.classes[1]) == Meaning::healthy) return false;
    return form.classes[0] == "0" || form.classes[0] == "not " + form.classes[1] || options.threshold;
}

} // namespace

Rule::Rule(const Options& options, std::shared_ptr<const Form> read)
    : form(std::move(read)), answers(form->classes), answer_of_class(answers.size()), cuts(options.cuts) {
    if (answers.empty()) return;
    std::iota(answer_of_class.begin(), answer_of_class.end(), 0);
    if (!options.groups.empty()) {
        answer_of_class = group_of_each(form->classes, options.groups);
        answers.clear();
        for (const auto& [group, members] : options.groups) answers.push_back(group);
    }
    if (options.healthy.empty() && !first_class_is_healthy(*form, options)) return;
    healthy.resize(answers.size());
    for (const std::string& name : options.healthy.empty() ? Names{form->classes[0]} : options.healthy) {
        const bool negative = !find_name(form->classes, name) && find_name(form->negatives, name);
        healthy[answer_of_class[negative ? 0 : class_named(form->classes, name, "healthy")]] = true;
    }
    if (std::ranges::find(healthy, false) == healthy.end())
        throw InputError("decision.healthy leaves no answer that means disease");
}

int Rule::answer(Outputs outputs) const {
    const Numbers all = evidence(outputs);
    return static_cast<int>(std::ranges::max_element(all) - all.begin());
}

// Where a healthy class has a sigmoid of its own, that is the rival.
std::optional<double> Rule::threshold() const {
    return form->multi_label && !form->none_class ? std::nullopt : std::optional(0.0);
}

std::string Rule::in_words() const {
    if (!form->structures.empty())
        return "a mask" + (form->structures == Names{"mask"} ? "" : " of " + among(form->structures));
    if (!form->multi_label) return "the most probable of " + among(answers);
    return fmt::format("the one of {} with the largest sigmoid{}", among(answers),
                       form->none_class ? ", and none if none reaches 0.5" : "");
}

std::optional<int> Rule::answer_for(const std::string& label) const {
    if (answers.empty()) return std::nullopt;
    if (const auto index = find_name(form->classes, label)) return answer_of_class[*index];
    if (const auto index = find_name(answers, label)) return static_cast<int>(*index);
    if (find_name(form->negatives, label)) return answer_of_class[0];
    // A multi-label table has a column of 0 and 1 for each disease.
    if (form->open || (form->two_sided && label == "1")) return answer_of_class[1];
    return form->two_sided && label == "0" ? std::optional(answer_of_class[0]) : std::nullopt;
}

std::shared_ptr<const Rule> rule_of(const Options& options, std::shared_ptr<const Form> form) {
    const auto greatest = std::make_shared<const Rule>(options, std::move(form));
    if (options.threshold && !greatest->answers.empty())
        return with_threshold(*greatest, calibration::logit(*options.threshold));
    return greatest->form->ordered ? std::make_shared<const Cuts>(*greatest) : greatest;
}

std::shared_ptr<const Rule> with_threshold(const Rule& rule, double log_odds) {
    if (rule.answers.size() != 2)
        throw InputError(fmt::format("decision.threshold needs two answers, but there are {}\nmake them two with "
                                     "decision.groups = {{ refer = [...], clear = [...] }}, or pick one output with "
                                     "decision.select",
                                     rule.answers.size()));
    if (rule.healthy.empty())
        throw InputError("decision.threshold applies to the answer that is not healthy\n"
                         "say which class is healthy with decision.healthy");
    return std::make_shared<Threshold>(rule, log_odds);
}

} // namespace fovea::decision
