#include "runs/entry.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/held_out.hpp"

namespace fovea::compare {
namespace {

/// Without what identifies a live perturbation, which may differ in its last digit from one machine to the next.
Value settings_of(const Value& table, std::string_view left_out = {}) {
    if (table.size() == 0) return table;
    Value settings;
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (table.is_list()) settings.push(settings_of(table.at(i)));
        else if (table.keys()[i] != "behaviour" && table.keys()[i] != left_out)
            settings.append(table.keys()[i], settings_of(table.at(i)));
    }
    return settings;
}

void read_cases(ComparedRun& entry, const results::RecordedAnswers& answers) {
    for (const Value& each : answers.recorded.details()["cases"].items()) {
        ComparedCase& added = entry.cases.emplace_back(each.as<ComparedCase>());
        added.definition = settings_of(entry.config["perturbation"].at(each["sweep"].as<std::size_t>()), "strength");
    }
    entry.bounded.assign(entry.cases.size(), true);
    answers.run().each("gallery/", [&](const Value& gallery) {
        for (std::size_t i = 0; i < gallery["descriptions"].size(); ++i)
            entry.bounded.at(i) = gallery["descriptions"].at(i)["smooth"].value_or(true);
    });
}

/// A train run answers for its test part only if it is a fold.
void read_held_out(ComparedRun& entry, const StoredRun& stored, const std::vector<std::string>& healthy) {
    if (stored.records().find(pipeline::setup_key).is_null())
        throw InputError(fmt::format("{0} holds several folds\npool them with a [[run]] that has path = \"{0}/fold-*\" "
                                     "and a `model`",
                                     entry.folder));
    const std::vector<std::string> own = results::decision_of(stored).healthy;
    const bool detector = stored.records().find(pipeline::setup_key)["details"]["detector"].as<bool>();
    auto parts = results::held_out_parts(stored.records(), own.empty() && !detector ? healthy : own);
    entry.part = parts.contains("test") ? "test" : "validation";
    entry.table = std::move(parts[entry.part]);
    if (entry.table.answers.empty())
        throw InputError(entry.folder +
                         " held out no images\nrun the task \"evaluate\" on its model, and compare that");
}

void read_answers(ComparedRun& entry, const StoredRun& stored, const std::vector<std::string>& healthy) {
    const results::RecordedAnswers answers(stored, healthy);
    if (!answers.recorded.finished())
        throw InputError(entry.folder + " lacks some of its images\nresume it, or if it is a shard, `fovea merge` it");
    entry.system = pipeline::system_of(answers.recorded, results::decision_of(stored));
    entry.trained_on = stored.summary()["trained_on"].as<std::optional<std::size_t>>();
    entry.table = answers.table;
    read_cases(entry, answers);

    if (entry.question().answers.empty())
        throw InputError(entry.folder + " holds scores, but no answers\nrun the task \"evaluate\", which gives an AUC");
    for (const results::Row& row : answers.answered()) {
        if (row.truth == results::Answer::unknown && !row.item().label.empty() && !entry.question().quantity)
            throw InputError(fmt::format("{} has the label \"{}\", which its model does not know\n"
                                         "run it again with a data.label_map that names one of the model's classes",
                                         entry.folder, row.item().label));
        if (!entry.cases.empty() && row.of->findings.size() != entry.cases.size())
            throw Error("an image has lost some of its findings");
    }
    if (answers.answered().empty())
        throw InputError(entry.folder +
                         " has no answers, since its quality check rejects every photograph\nleave it out");
    if (entry.rows().empty())
        throw InputError(entry.folder + " has no labels, so no answer is right or wrong\nrun it on labelled data");
    if (const std::size_t rejected = answers.recorded.left_out().size(); rejected > 0)
        entry.warnings.push_back(fmt::format("its quality check rejected {}, which its figures and tests leave out",
                                             pipeline::counted(rejected, "photograph")));
    // The comparison needs only how each search ended.
    for (results::Answer& answer : entry.table.answers)
        for (results::Finding& finding : answer.findings)
            finding = {.verdict = finding.verdict,
                       .answer = finding.answer,
                       .rejected = finding.rejected,
                       .value = finding.value,
                       .lowest = finding.lowest,
                       .highest = finding.highest};
}

} // namespace

ComparedRun read_entry(Host host, const std::filesystem::path& folder, const std::vector<std::string>& healthy) {
    const StoredRun stored(host, folder);
    ComparedRun entry{.folder = folder.string(),
                      .task = stored.config()["task"]["type"].text(),
                      .config = stored.config(),
                      .warnings = stored.summary()["warnings"].as<std::vector<std::string>>()};
    try {
        (entry.task == "train" ? read_held_out : read_answers)(entry, stored, healthy);
    } catch (const InputError& error) {
        const std::string cause = error.what();
        throw InputError(cause.starts_with(entry.folder) ? cause : fmt::format("in {}: {}", entry.folder, cause));
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{} is damaged: {}\nrun its config again", entry.folder, error.what()));
    }
    return entry;
}

} // namespace fovea::compare
