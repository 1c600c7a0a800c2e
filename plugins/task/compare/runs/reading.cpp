// Reads each task's records into the one form that a comparison needs.
#include "io/tables/read.hpp"
#include "runs/entry.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/search/records.hpp"

#include <fmt/ranges.h>

#include <fovea/stored_run.hpp>

namespace fovea::compare {
namespace {

using pipeline::ImageRecord;
using Records = std::vector<ImageRecord>;

ComparedImage eye_of(const ImageRecord& record, int truth = 0, int predicted = 0) {
    return {record.item, record.hash, truth, predicted};
}

Value auc_figures(const Value& figures) {
    Value sources;
    for (const std::string& source : figures["sources"].keys())
        sources.set(source, auc_figures(figures["sources"][source]));
    return Value::table({{"auc", figures["auc"]},
                         {"intervals", Value::table({{"auc", figures["intervals"]["auc"]}})},
                         {"sources", sources}});
}

void read_answers(ComparedRun& entry, const pipeline::Decision& decision) {
    entry.answers = decision.answers();
    for (int answer = 0; decision.knows_health() && answer < std::ssize(entry.answers); ++answer)
        entry.healthy.push_back(decision.healthy(answer));
}

/// For a run whose own config did not say.
void mark_healthy(ComparedRun& entry, const std::vector<std::string>& healthy) {
    if (!entry.healthy.empty() || entry.answers.empty() || healthy.empty()) return;
    entry.healthy.resize(entry.answers.size());
    for (const std::string& name : healthy) {
        const std::optional<std::size_t> answer = pipeline::find_name(entry.answers, name);
        if (!answer)
            throw InputError(fmt::format("decision.healthy names \"{}\", which is no answer in {}\nits answers are: {}",
                                         name, entry.folder, fmt::join(entry.answers, ", ")));
        entry.healthy[*answer] = true;
    }
}

/// `records` are those of the entry's eyes. A model that does not say what is healthy ranks by its answers'
/// log odds.
void read_ranks(ComparedRun& entry, const Records& records, const pipeline::Decision& decision) {
    if (!decision.knows_health() && (entry.healthy.empty() || decision.scores())) return;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const std::vector<float>& outputs = records[i].prediction.outputs;
        ComparedImage& eye = entry.eyes[i];
        if (decision.knows_health()) {
            const bool rises = !decision.scores() || decision.healthy(*decision.answer_for(decision.classes().front()));
            eye.ranked = Ranked{(rises ? 1 : -1) * decision.disease_score(outputs),
                                !decision.healthy(decision.answer_for(eye.item.label).value())};
            continue;
        }
        eye.ranked = Ranked{decision.log_odds(outputs, entry.healthy), !entry.healthy[eye.truth]};
    }
}

void read_searches(ComparedRun& entry, const Records& records, const Value& cases) {
    for (const Value& each : cases.items()) {
        ComparedCase& added = entry.cases.emplace_back(each.as<ComparedCase>());
        const Value& table = entry.config["perturbation"].at(each["sweep"].as<std::size_t>());
        for (const std::string& key : table.keys())
            if (key != "strength") added.definition.set(key, table[key]);
    }
    for (const ImageRecord& record : records) {
        const auto searched = record.all.as<pipeline::SearchedImage>();
        if (searched.findings.size() != cases.size()) throw Error("an image has lost some of its findings");
        ComparedImage& eye = entry.eyes.emplace_back(eye_of(record, searched.truth, searched.predicted));
        for (const pipeline::Finding& finding : searched.findings) {
            eye.verdicts.emplace_back(name_of(finding.verdict));
            eye.worst.push_back(finding.answer);
        }
    }
}

void read_predictions(ComparedRun& entry, const Records& records, const pipeline::Decision& decision) {
    for (const ImageRecord& record : records) {
        const std::string& label = record.item.label;
        if (entry.answers.empty()) {
            entry.eyes.push_back(eye_of(record));
            continue;
        }
        const std::optional<int> truth = decision.answer_for(label);
        if (!truth)
            throw InputError(fmt::format("{} has the label \"{}\", which its model does not know\n"
                                         "run it again with a data.label_map that names one of the model's classes",
                                         entry.folder, label));
        entry.eyes.push_back(eye_of(record, *truth, decision.answer(record.prediction.outputs)));
    }
    if (entry.eyes.empty())
        throw InputError(entry.folder + " has no labels, so no answer is right or wrong\nrun it on labelled data");
    if (entry.answers.empty() && entry.task == "predict")
        throw InputError(entry.folder + " holds scores, but no answers\nrun the task \"evaluate\", which gives an AUC");
}

/// A train run answers for its test part only if it is a fold.
void read_held_out(ComparedRun& entry, const Records& records, const Value& summary, const Value& details,
                   const std::vector<std::string>& healthy) {
    entry.part = summary.has("test") ? "test" : "validation";
    entry.figures = auc_figures(summary[entry.part]);
    entry.answers = details["classes"].as<std::vector<std::string>>();
    for (const std::string& answer : entry.answers)
        if (!healthy.empty()) entry.healthy.push_back(pipeline::find_name(healthy, answer).has_value());

    const tables::Table table = tables::read(std::filesystem::path(entry.folder) / "images.csv", {"image", "part"});
    if (table.rows().size() != records.size()) throw Error("images.csv has lost or gained rows");
    const auto answer_called = [&](std::string_view name) {
        // A CSV guards a name such as "+" with an apostrophe.
        if (name.starts_with('\'') && !pipeline::find_name(entry.answers, name)) name.remove_prefix(1);
        const std::optional<std::size_t> place = pipeline::find_name(entry.answers, name);
        if (!place) throw Error(fmt::format("\"{}\" is none of its classes", name));
        return static_cast<int>(*place);
    };
    const std::size_t image = table.column("image");
    const std::size_t part = table.column("part");
    const std::optional<std::size_t> predicted = table.find("predicted");
    for (std::size_t i = 0; i < records.size(); ++i) {
        const tables::Row& row = table.rows()[i];
        if (std::string_view name = row[image].substr(row[image].starts_with('\'') ? 1 : 0);
            records[i].item.name.find(name) == std::string::npos)
            throw Error("images.csv has been sorted or edited");
        if (row[part] != entry.part) continue;
        ComparedImage& eye = entry.eyes.emplace_back(eye_of(records[i]));
        if (!predicted) continue;
        eye.truth = answer_called(eye.item.label);
        eye.predicted = answer_called(row[*predicted]);
    }
    if (entry.eyes.empty())
        throw InputError(entry.folder +
                         " held out no images\nrun the task \"evaluate\" on its model, and compare that");
}

void read_into(ComparedRun& entry, const StoredRun& stored, const std::vector<std::string>& healthy) {
    if (entry.task == "train" && stored.records().find(pipeline::setup_key).is_null())
        throw InputError(fmt::format("{0} holds several folds\npool them with a [[run]] that has path = \"{0}/fold-*\" "
                                     "and a `model`",
                                     entry.folder));
    Records records;
    const pipeline::ImageRecords recorded(stored.records(),
                                          [&](const ImageRecord& record) { records.push_back(record); });
    if (!recorded.finished())
        throw InputError(entry.folder + " lacks some of its images\nresume it, or if it is a shard, `fovea merge` it");
    entry.weights = stored.summary()["hashes"]["weights"].value_or("");
    entry.warnings = stored.summary()["warnings"].as<std::vector<std::string>>();
    if (!recorded.left_out().empty())
        entry.warnings.push_back(fmt::format("its quality check rejected {}, which the comparison leaves out",
                                             pipeline::counted(recorded.left_out().size(), "photograph")));

    const auto options = detail::option_from<pipeline::DecisionOptions>(entry.config["decision"]);
    if (entry.task == "train") {
        read_held_out(entry, records, stored.summary(), recorded.details(), options.healthy);
        mark_healthy(entry, healthy);
        return;
    }
    entry.trained_on = stored.summary()["trained_on"].as<std::optional<std::size_t>>();
    const pipeline::Decision decision = recorded.decision(options);
    read_answers(entry, decision);
    mark_healthy(entry, healthy);
    entry.figures = auc_figures(stored.summary());
    if (entry.task == "robustness") {
        read_searches(entry, records, recorded.details()["cases"]);
        return;
    }
    std::erase_if(records, [](const ImageRecord& record) { return record.item.label.empty(); });
    read_predictions(entry, records, decision);
    read_ranks(entry, records, entry.answers.empty() ? pipeline::healthy_or_not(options, recorded.model()) : decision);
}

} // namespace

ComparedRun read_entry(Host host, const std::filesystem::path& folder, const std::vector<std::string>& healthy) {
    const StoredRun stored(host, folder);
    ComparedRun entry{folder.string(), stored.config()["task"]["type"].text(), stored.config()};
    try {
        read_into(entry, stored, healthy);
    } catch (const InputError&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(fmt::format("{} is damaged: {}\nrun its config again", entry.folder, error.what()));
    }
    return entry;
}

} // namespace fovea::compare
