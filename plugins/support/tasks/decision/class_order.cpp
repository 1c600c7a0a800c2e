#include "tasks/decision/class_order.hpp"

#include "tasks/decision/labels.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <set>

namespace fovea::pipeline {
namespace {

using decision::listed;
using files::lower_case;
using Names = std::vector<std::string>;

constexpr const char* digits = "0123456789";

/// The place of each key among them all; empty if two are equal.
std::vector<int> ranks_of(const std::vector<double>& keys) {
    const std::set<double> sorted(keys.begin(), keys.end());
    if (sorted.size() < keys.size()) return {};
    std::vector<int> ranks;
    ranks.reserve(keys.size());
    for (const double key : keys) ranks.push_back(static_cast<int>(std::distance(sorted.begin(), sorted.find(key))));
    return ranks;
}

std::vector<int> as_listed(const Names& names) {
    std::vector<int> ranks(names.size());
    std::iota(ranks.begin(), ranks.end(), 0);
    return ranks;
}

/// For names such as 10, R2 and "3 severe", which are alike up to their number, and for a, b and "c severe".
std::vector<int> as_numbered(const Names& names) {
    const std::size_t place = names.front().find_first_of(digits);
    std::vector<double> numbers;
    bool lettered = true;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = lower_case(names[i]) + ' ';
        lettered = lettered && std::cmp_equal(name[0] - 'a', i) && name.find_first_of(" _-.") == 1;
        if (place != std::string::npos && name.find_first_of(digits) == place &&
            same_name(name.substr(0, place), names.front().substr(0, place)))
            numbers.push_back(std::strtod(&name[place > 0 && name[0] == '-' ? 0 : place], nullptr));
    }
    if (lettered) return as_listed(names);
    return numbers.size() == names.size() ? ranks_of(numbers) : std::vector<int>();
}

std::vector<int> grades_of_classes(const Decision& decision) {
    const Names& classes = decision.classes();
    if (decision.ordered()) return as_listed(classes);
    if (std::vector<int> ranks = as_numbered(classes); !ranks.empty()) return ranks;
    const bool alphabetical = std::ranges::is_sorted(classes) || std::ranges::is_sorted(classes, {}, lower_case);
    return alphabetical ? std::vector<int>() : as_listed(classes);
}

std::vector<int> as_stated(const Names& answers, const Names& stated) {
    if (!std::ranges::is_permutation(answers, stated, same_name))
        throw InputError(fmt::format("task.grades must name each of the model's answers once, from the lowest grade "
                                     "up\nits answers are: {}",
                                     listed(answers)));
    std::vector<int> ranks;
    ranks.reserve(answers.size());
    for (const std::string& answer : answers) ranks.push_back(static_cast<int>(*find_name(stated, answer)));
    return ranks;
}

} // namespace

std::vector<int> grades_of(const Decision& decision, const Names& stated) {
    const Names& answers = decision.answers();
    if (!stated.empty()) return as_stated(answers, stated);
    if (answers.size() <= 2) return as_listed(answers);
    if (answers == decision.classes()) return grades_of_classes(decision);
    if (std::vector<int> ranks = as_numbered(answers); !ranks.empty()) return ranks;
    // Groups are listed alphabetically, so each stands where its lowest class does.
    const std::vector<int> of_classes = grades_of_classes(decision);
    std::vector<double> lowest(answers.size(), static_cast<double>(of_classes.size()));
    for (std::size_t i = 0; i < of_classes.size(); ++i) {
        double& grade = lowest[*decision.answer_for(decision.classes()[i])];
        grade = std::min<double>(grade, of_classes[i]);
    }
    return ranks_of(lowest);
}

void ask_for_grades(Host host, const Decision& decision) {
    const std::string names = listed(decision.answers());
    const std::string message =
        fmt::format("there is no quadratic kappa, because the order of these classes is only alphabetical: {}\nif they "
                    "are grades, list them from the lowest up in task.grades",
                    names);
    const auto occurs = [text = lower_case(names)](const char* word) { return text.find(word) != std::string::npos; };
    if (std::ranges::any_of(std::array{"mild", "moderate", "severe", "prolifer", "pdr", "early", "advanced"}, occurs))
        host.warn(message);
    else host.note(message);
}

} // namespace fovea::pipeline
