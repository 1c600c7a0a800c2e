#include "tasks/home/labels.hpp"

#include "io/tables/read.hpp"
#include "tasks/decision/labels.hpp"
#include "tasks/pipeline/names.hpp"

#include <set>

namespace fovea::home {

Labels read_labels(const std::filesystem::path& file, const pipeline::Setup& setup) {
    std::set<std::string> names;
    for (const Item& item : setup.data.items()) names.insert(item.name);
    const Value& renamed = setup.data.dataset().options()["label_map"];
    const tables::Table table = tables::read(file, {"image", "label"});
    const std::size_t image_column = table.column("image");
    const std::size_t label_column = table.column("label");

    Labels labels;
    for (const tables::Row& row : table.rows()) {
        std::string label(row[label_column]);
        if (const auto place = pipeline::find_name(renamed.keys(), label)) label = renamed.at(*place).text();
        const decision::Meaning meaning = decision::meaning_of(label);
        const bool ungraded = meaning == decision::Meaning::unknown || meaning == decision::Meaning::ungradable;
        if (label.empty() || (ungraded && !pipeline::find_name(setup.decision.classes(), label))) continue;

        std::string name(row[image_column]);
        // A CSV guards a name such as "+1.png" with an apostrophe.
        if (name.starts_with('\'') && !names.contains(name)) name.erase(0, 1);
        if (!names.contains(name))
            throw InputError(fmt::format("{}: the data has no image \"{}\"\nname each as to-label.csv does, such as {}",
                                         table.place(row), name, *names.begin()));
        if (!setup.decision.answer_for(label))
            throw InputError(
                fmt::format("{}: the model does not know the label \"{}\"\nits classes are {}; rename others "
                            "with data.label_map",
                            table.place(row), label, decision::listed(setup.decision.classes())));
        if (const auto [there, added] = labels.try_emplace(name, label); !pipeline::same_name(there->second, label))
            throw InputError(fmt::format("{}: {} has two labels, {} and {}\nkeep one", table.place(row), name,
                                         there->second, label));
    }
    if (labels.empty())
        throw InputError(
            fmt::format("{} has no label yet\nwrite each photograph's class in the column `label`", file.string()));
    return labels;
}

void apply_labels(results::RecordedAnswers& answers, const Labels& labels) {
    for (results::Answer& answer : answers.table.answers) {
        const auto found = labels.find(answer.item.name);
        answer.item.label = found == labels.end() ? "" : found->second;
        answer.truth = found == labels.end()
                           ? results::Answer::unknown
                           : answers.decision().answer_for(found->second).value_or(results::Answer::unknown);
        answer.right = answer.truth == answer.predicted;
    }
}

} // namespace fovea::home
