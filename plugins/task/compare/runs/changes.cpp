#include "runs/changes.hpp"

#include "io/csv_writer.hpp"
#include "tasks/images/preview.hpp"
#include "tasks/pipeline/data.hpp"

#include <fmt/format.h>

#include <set>

namespace fovea::compare {
namespace {

struct Change {
    ImageResult before;
    ImageResult after;
    const ComparedCase* where;

    const results::Answer& eye() const { return *after.taken.of; }
    std::string picture() const { return fmt::format("pictures/{:.16}.jpg", eye().hash); }
};

/// Whether the patient is sent the right way counts for more than whether the grade is right.
std::pair<bool, bool> merit_of(const ImageResult& seen, bool by_health) {
    return {by_health && seen.worst.diseased == seen.worst.referred, seen.worst.right};
}

void add_changes_in(std::vector<Change>& changes, const Cell& baseline, const Cell& model, const ComparedCase& where,
                    bool regressions) {
    for (const auto& [key, before] : baseline) {
        const auto after = model.find(key);
        if (after == model.end() || !before.answered() || !after->second.answered() ||
            !comparable(before, after->second))
            continue;
        const bool by_health =
            before.entry->question().knows_health() && after->second.entry->question().knows_health();
        const auto order = merit_of(after->second, by_health) <=> merit_of(before, by_health);
        if (regressions ? order < 0 : order > 0) changes.push_back({before, after->second, &where});
    }
}

/// Diseased eyes come first, and of each kind the photographs as taken.
std::vector<Change> changes_of(const Comparison& comparison, bool regressions) {
    std::vector<Change> changes;
    for (const auto& [baselines, models] : comparison.pairs())
        for (const std::size_t baseline : baselines.models)
            for (const std::size_t model : models.models)
                for (std::size_t data = 0; data < comparison.data().size(); ++data)
                    for (std::size_t i = 0; i < comparison.cases().size(); ++i)
                        add_changes_in(changes, comparison.cell(baseline, data, i), comparison.cell(model, data, i),
                                       comparison.cases()[i], regressions);
    std::ranges::stable_sort(changes, {}, [](const Change& change) {
        return std::tuple(!change.after.taken.diseased, change.where, std::string_view(change.eye().item.name));
    });
    return changes;
}

/// The first change of each of the first few photographs.
std::vector<Change> pictured(std::vector<Change> changes) {
    constexpr std::size_t most = 12;
    std::set<std::string> hashes;
    std::erase_if(changes, [&](const Change& change) {
        return hashes.size() == most || !hashes.insert(change.eye().hash).second;
    });
    return changes;
}

void save_from(Host host, Run run, const ComparedRun& entry, const std::vector<Change>& changes) {
    const pipeline::Data data(host, entry.config["data"], entry.config["seed"].value_or(std::int64_t{0}));
    for (const Change& change : changes) {
        const auto item = std::ranges::find(data.items(), change.eye().item.name, &Item::name);
        if (item == data.items().end()) continue;
        const pipeline::Loaded image = data.load(item - data.items().begin(), std::nullopt);
        if (image.skipped.empty() && image.hash == change.eye().hash)
            run.write(change.picture(), pipeline::preview(image.picture.view()));
    }
}

void add_section(Summary& summary, const Comparison& comparison, Run run, bool regressions) {
    const std::vector<Change> changes = changes_of(comparison, regressions);
    const std::string name = regressions ? "regressions" : "fixes";
    files::CsvWriter csv({"image", "label", "group", "data", "perturbation", "strength", "baseline", "model",
                          "baseline_answer", "answer"});
    blocks::Table table{.columns = {{"Image"}, {"Label"}, {"Perturbation"}, {"Baseline's answer"}, {"Model's answer"}},
                        .caption = name + ".csv holds the same."};
    const auto named_answer = [&](const ImageResult& seen) { return seen.entry->model + ": " + seen.answer(); };
    for (const Change& change : changes) {
        const Item& item = change.eye().item;
        csv.row({item.name, item.label, item.group, change.after.entry->data_of(item), change.where->perturbation,
                 change.where->strength, change.before.entry->model, change.after.entry->model, change.before.answer(),
                 change.after.answer()});
        table.rows.push_back(
            {item.name, item.label, change.where->title(), named_answer(change.before), named_answer(change.after)});
    }
    run.write(name + ".csv", csv.text());
    summary.figures.set(name, changes.size());

    std::string text = regressions ? "Where the baseline is right, and the model is not."
                                   : "Where the model is right, and the baseline is not.";
    std::vector<Value> cards;
    for (const Change& change : pictured(changes))
        if (std::filesystem::exists(run.directory() / change.picture()))
            cards.emplace_back(blocks::Pictures{
                change.eye().item.name,
                {{change.picture(),
                  fmt::format("Label: {}\n{}\n{}{}", change.eye().item.label, named_answer(change.before),
                              named_answer(change.after),
                              !change.where->perturbation.empty() ? "\nunder " + change.where->title() : "")}}});
    if (changes.empty()) text += " There are none.";
    else if (cards.empty()) text += " There are no pictures, since the runs' data has moved or changed.";
    else text += " The pictures show the first few, as taken.";
    summary.blocks.insert(summary.blocks.end(),
                          {blocks::Heading{regressions ? "Regressions" : "Fixes"}, blocks::Text{text, "note"}});
    summary.blocks.insert(summary.blocks.end(), cards.begin(), cards.end());
    if (!changes.empty()) summary.blocks.emplace_back(table);
}

} // namespace

void save_changed_pictures(Host host, Run run, const Comparison& comparison) {
    std::map<const ComparedRun*, std::vector<Change>> wanted;
    for (const bool regressions : {true, false})
        for (const Change& change : pictured(changes_of(comparison, regressions)))
            if (!std::filesystem::exists(run.directory() / change.picture()))
                wanted[change.after.entry].push_back(change);
    for (const auto& [entry, changes] : wanted) {
        try {
            save_from(host, run, *entry, changes);
        } catch (const InputError& error) {
            host.note(fmt::format("no pictures from the data of {}: {}", entry->folder, error.what()));
        }
    }
}

void add_changes(Summary& summary, const Comparison& comparison, Run run) {
    for (const bool regressions : {true, false}) add_section(summary, comparison, run, regressions);
}

} // namespace fovea::compare
