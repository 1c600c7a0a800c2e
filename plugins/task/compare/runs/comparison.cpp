#include "runs/comparison.hpp"

#include "pairing.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/one_answer.hpp"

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

/// Searches under other limits give other verdicts.
bool measure_the_same(const ImageResult& a, const ImageResult& b) {
    const auto& own = a.entry->question().quantity;
    const auto& other = b.entry->question().quantity;
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return own && other && own->key == other->key && (same(own->limit, other->limit) || !a.answered()) &&
           a.taken.of->mask_hash == b.taken.of->mask_hash && same(a.taken.of->true_score, b.taken.of->true_score);
}

} // namespace

results::Rows rows_of(const Cell& cell) {
    if (cell.empty()) return {};
    const ComparedRun* first = cell.begin()->second.entry;
    results::Rows rows{first->question()};
    results::Question& question = rows.question;
    for (const auto& [key, seen] : cell) {
        results::Row& row = rows.all.emplace_back(seen.taken);
        if (seen.entry == first) continue;
        question.ranks = question.has_probabilities = false;
        for (int* answer : {&row.truth, &row.predicted, &row.worst}) {
            const bool healthy = !seen.entry->question().is_diseased(*answer);
            *answer = static_cast<int>(place_in(question.answers, seen.name_of(*answer)));
            if (question.knows_health()) question.healthy.resize(question.answers.size(), healthy);
        }
    }
    if (question.grades.size() != question.answers.size()) question.grades.clear();
    return rows;
}

bool comparable(const ImageResult& a, const ImageResult& b) {
    if (a.entry->question().quantity || b.entry->question().quantity) return measure_the_same(a, b);
    if (a.taken.item().label.empty() || b.taken.item().label.empty())
        return a.taken.item().label == b.taken.item().label;
    // Two answers, of which one is healthy, are the same two whatever they are called.
    if (a.entry->question().of_disease() && b.entry->question().of_disease())
        return a.taken.diseased == b.taken.diseased;
    return pipeline::same_name(a.name_of(a.taken.truth), b.name_of(b.taken.truth));
}

std::string Comparison::indifference(std::size_t model, std::size_t data) const {
    const results::Rows rows = rows_of(cell(model, data, 0));
    if (!rows.question.decides || rows.question.quantity || !labels_differ(rows) || !gives_one_answer(rows)) return {};
    return fmt::format("“{}” answers “{}” for every photograph of {}, so its figures show no skill.", models_[model],
                       rows.question.answers[rows.all.front().predicted], data_[data]);
}

Comparison::Comparison(const std::vector<ComparedRun>& entries, const std::string& baseline) {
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
    note_first([](const ComparedRun& entry) { return !entry.question().decides && !entry.question().quantity; },
               " is a detector without a threshold, which has an AUC but no answers to test.");
    note_first([](const ComparedRun& entry) { return entry.part == "validation"; },
               " is judged on its validation part. For the test part, run the task \"evaluate\" on it.");
    note_first([](const ComparedRun& entry) { return !entry.labelled(); },
               " ran without labels, so its answers as taken count as right.");
    note_first([](const ComparedRun& entry) { return !entry.cases.empty() && entry.question().healthy.size() > 2; },
               " has more than two answers, and a search stops at the first that changes. So its Type II errors are "
               "lower limits; decision.groups measures them exactly.");
    note_first([](const ComparedRun& entry) { return !entry.question().knows_health() && !entry.question().quantity; },
               " does not say which answer is healthy, so it has no Type II errors. Add decision.healthy.");
}

const Cell& Comparison::cell(std::size_t model, std::size_t data, std::size_t of_case) const {
    static const Cell none;
    const auto found = cells_.find({model, data, of_case});
    return found == cells_.end() ? none : found->second;
}

std::size_t Comparison::place_of(ComparedCase wanted, bool by_optimizer, const ComparedRun& entry) {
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

void Comparison::add(const ComparedRun& entry, bool by_optimizer) {
    const std::size_t model = place_in(models_, entry.model);
    results::Rows rows = entry.rows();
    std::vector<std::pair<std::size_t, std::string>> places; // the data set and the key of each
    std::map<std::string_view, int> copies;
    for (results::Row& row : rows.all) {
        row.patient += patients_;
        places.emplace_back(place_in(data_, entry.data_of(row.item())),
                            fmt::format("{}/{}", row.of->hash, copies[row.of->hash]++));
    }
    patients_ += static_cast<int>(entry.table.answers.size());

    const auto put = [&](std::size_t of_case, const results::Rows& taken, bool bounded, bool may_repeat) {
        const results::Rows worst = taken.at(results::Stage::attacked);
        for (std::size_t i = 0; i < taken.size(); ++i) {
            const auto [there, added] = cells_[{model, places[i].first, of_case}].try_emplace(
                places[i].second, ImageResult{&entry, taken.all[i], worst.all[i], bounded});
            if (!added && !may_repeat)
                throw InputError(fmt::format("{} and {} both hold {} for the model \"{}\"\n"
                                             "give each a `model` of its own, and the same `group` to average them",
                                             there->second.entry->folder, entry.folder, taken.all[i].item().name,
                                             entry.model));
        }
    };
    put(0, rows, true, !entry.cases.empty());
    for (std::size_t i = 0; i < entry.cases.size(); ++i)
        put(place_of(entry.cases[i], by_optimizer, entry), rows.under(i), entry.bounded.at(i), false);
}

void Comparison::form_pairs(const std::vector<ComparedRun>& entries, const std::string& baseline) {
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
