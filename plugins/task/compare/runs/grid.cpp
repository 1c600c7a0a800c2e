#include "runs/grid.hpp"

#include "pairing.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <set>

namespace fovea::compare {
namespace {

std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
    const std::size_t place = std::ranges::find(names, name) - names.begin();
    if (place == names.size()) names.push_back(name);
    return place;
}

/// What any run of a model says of it; empty if none does.
std::string said_of(const std::string& model, const std::vector<ComparedRun>& entries,
                    std::string ComparedRun::* member, const char* key) {
    std::string said;
    for (const ComparedRun& entry : entries) {
        if (entry.model != model || (entry.*member).empty()) continue;
        if (!said.empty() && said != entry.*member)
            throw InputError(fmt::format("the model \"{}\" has the {} \"{}\", and also \"{}\"\ngive it one", model, key,
                                         said, entry.*member));
        said = entry.*member;
    }
    return said;
}

} // namespace

std::vector<int> patients_of(const std::vector<ImageResult>& images) {
    std::vector<int> numbers;
    std::map<std::pair<const ComparedRun*, std::string_view>, int> first;
    for (const ImageResult& seen : images) {
        const std::string& patient = seen.eye->item.group;
        const auto own = static_cast<int>(numbers.size());
        numbers.push_back(patient.empty() ? own : first.try_emplace({seen.entry, patient}, own).first->second);
    }
    return numbers;
}

bool comparable(const ImageResult& a, const ImageResult& b) {
    if (!a.answered() || !b.answered()) return false;
    if (a.eye->item.label.empty() || b.eye->item.label.empty()) return a.eye->item.label == b.eye->item.label;
    // Two answers, of which one is healthy, are the same two whatever they are called.
    if (a.entry->healthy.size() == 2 && b.entry->healthy.size() == 2) return a.diseased() == b.diseased();
    return pipeline::same_name(a.name_of(a.eye->truth), b.name_of(b.eye->truth));
}

std::string Grid::indifference(std::size_t model, std::size_t data) const {
    std::set<std::string> truths;
    std::set<std::string> answers;
    for (const auto& [key, seen] : cell(model, data, 0)) {
        if (!seen.answered()) continue;
        truths.insert(seen.name_of(seen.eye->truth));
        answers.insert(seen.name_of(seen.answer()));
    }
    if (truths.size() < 2 || answers.size() > 1) return {};
    return fmt::format("“{}” answers “{}” for every photograph of {}, so its figures show no skill.", models_[model],
                       *answers.begin(), data_[data]);
}

Grid::Grid(const std::vector<ComparedRun>& entries, const std::string& baseline) {
    const bool by_optimizer = std::ranges::any_of(entries, [](const ComparedRun& entry) {
        return !entry.cases.empty() && entry.cases.front().optimizer != entry.cases.back().optimizer;
    });
    for (const ComparedRun& entry : entries) add(entry, by_optimizer);
    form_pairs(entries, baseline);
    for (const auto& [first, second] : pairs_) note_overlap(first, second);
    for (std::size_t data = 0; data < data_.size(); ++data)
        for (std::size_t model = 0; model < models_.size(); ++model)
            if (const std::string note = indifference(model, data); !note.empty()) notes_.push_back(note);

    const auto note_first = [&](const auto& applies, const std::string& text) {
        const auto found = std::ranges::find_if(entries, applies);
        if (found != entries.end()) notes_.push_back("The model “" + found->model + "”" + text);
    };
    const ComparedRun& front = entries.front();
    note_first([&](const ComparedRun& entry) { return entry.config["optimizer"] != front.config["optimizer"]; },
               " was searched with other optimizer settings than “" + front.model + "”, which may favour either.");
    note_first([](const ComparedRun& entry) { return entry.answers.empty(); },
               " is a detector without a threshold, which has an AUC but no answers to test.");
    note_first([](const ComparedRun& entry) { return entry.part == "validation"; },
               " is judged on its validation part. For the test part, run the task \"evaluate\" on it.");
    note_first([](const ComparedRun& entry) { return entry.eyes.front().item.label.empty(); },
               " ran without labels, so its answers as taken count as right.");
    note_first([](const ComparedRun& entry) { return !entry.cases.empty() && entry.healthy.size() > 2; },
               " has more than two answers, and a search stops at the first that changes. So its Type II errors are "
               "lower limits; decision.groups measures them exactly.");
    note_first([](const ComparedRun& entry) { return !entry.answers.empty() && entry.healthy.empty(); },
               " does not say which answer is healthy, so it has no Type II errors. Add decision.healthy.");
}

const Cell& Grid::cell(std::size_t model, std::size_t data, std::size_t of_case) const {
    static const Cell none;
    const auto found = cells_.find({model, data, of_case});
    return found == cells_.end() ? none : found->second;
}

std::size_t Grid::place_of(ComparedCase wanted, bool by_optimizer, const ComparedRun& entry) {
    if (!by_optimizer) wanted.optimizer.clear();
    const std::size_t place = std::ranges::find(cases_as_run_, wanted) - cases_as_run_.begin();
    if (place < cases_.size()) return place;
    const auto namesakes = std::ranges::count(cases_as_run_, wanted.title(), &ComparedCase::title);
    cases_as_run_.push_back(wanted);
    ComparedCase& added = cases_.emplace_back(wanted);
    if (namesakes == 0) return place;
    added.perturbation += fmt::format(" #{}", namesakes + 1);
    notes_.push_back(fmt::format("In {}, “{}” has other settings than in an earlier run, so it stands apart as “{}”.",
                                 entry.folder, wanted.title(), added.title()));
    return place;
}

void Grid::add(const ComparedRun& entry, bool by_optimizer) {
    knows_health_ = knows_health_ || !entry.healthy.empty();
    const std::size_t model = place_in(models_, entry.model);
    std::vector<std::size_t> places;
    places.reserve(entry.cases.size());
    for (const ComparedCase& each : entry.cases) places.push_back(place_of(each, by_optimizer, entry));
    std::map<std::string_view, int> copies;
    for (const ComparedImage& eye : entry.eyes) {
        const std::size_t data = place_in(data_, entry.data_of(eye));
        const std::string key = fmt::format("{}/{}", eye.hash, copies[eye.hash]++);
        const auto put = [&](std::size_t of_case, const ImageResult& seen, bool may_repeat) {
            const auto [there, added] = cells_[{model, data, of_case}].try_emplace(key, seen);
            if (!added && !may_repeat)
                throw InputError(fmt::format("{} and {} both hold {} for the model \"{}\"\n"
                                             "give each a `model` of its own, and the same `group` to average them",
                                             there->second.entry->folder, entry.folder, eye.item.name, entry.model));
        };
        put(0, {&entry, &eye}, !places.empty());
        for (std::size_t i = 0; i < places.size(); ++i) put(places[i], {&entry, &eye, i}, false);
    }
}

void Grid::form_pairs(const std::vector<ComparedRun>& entries, const std::string& baseline) {
    std::vector<std::string> names;
    std::vector<std::pair<Side, Side>> of_models;
    for (std::size_t model = 0; model < models_.size(); ++model) {
        const std::string& name = models_[model];
        const std::string group = said_of(name, entries, &ComparedRun::group, "group");
        const std::size_t place = place_in(names, group.empty() ? name : group);
        if (place == groups_.size()) groups_.push_back({names.back(), {}});
        groups_[place].models.push_back(model);

        const std::string own = said_of(name, entries, &ComparedRun::baseline, "baseline");
        if (own.empty() || own == name) continue;
        const std::size_t other = std::ranges::find(models_, own) - models_.begin();
        if (other == models_.size())
            throw InputError(fmt::format("a [[run]] has the baseline \"{}\", but no model has that name\n"
                                         "it is one of: {}",
                                         own, fmt::join(models_, ", ")));
        of_models.push_back({{own, {other}}, {name, {model}}});
    }
    if (of_models.empty() || !baseline.empty() || names != models_)
        for (const auto& [first, second] : pairs_among(names, baseline))
            pairs_.emplace_back(groups_[first], groups_[second]);
    for (const auto& pair : of_models)
        if (std::ranges::none_of(pairs_, [&](const auto& each) {
                return each.first.models == pair.first.models && each.second.models == pair.second.models;
            }))
            pairs_.push_back(pair);
}

} // namespace fovea::compare
