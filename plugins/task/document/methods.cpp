#include "io/json.hpp"
#include "sections.hpp"
#include "tasks/decision/calibration.hpp"
#include "tasks/pipeline/predictor.hpp"

#include <fovea/abi/preprocess.h>

#include <fovea/model_info.hpp>

#include <fmt/ranges.h>

namespace fovea::document {
namespace {

using namespace blocks;

void add_statements(Summary& summary, const Statements& statements) {
    Table table{.columns = {{"Topic"}, {"As the authors state it"}}};
    for (const auto& [topic, text] : {std::pair{"Intended use", statements.intended_use},
                                      {"Population", statements.population},
                                      {"Reference standard", statements.reference_standard}})
        table.rows.push_back({topic, text.empty() ? "not stated" : text});
    add(summary, {Heading{"Purpose"}, table});
}

/// Each step that a photograph takes to the model, in order.
Table preprocessing_of(const DocumentedRun& run) {
    const auto model = run.model.as<ModelInfo>();
    const imaging::Fit fit = pipeline::fit_of(model);
    const std::string size = fmt::format("{} × {} pixels", model.size.width, model.size.height);
    Table table{"Preprocessing", {{"Step"}, {"How"}}};
    table.rows.push_back({"Decode", fmt::format("to RGB in 0..1, {} the EXIF orientation",
                                                run.config["data"]["exif"] == false ? "ignoring" : "applying")});
    if (fit.mode == FOVEA_PREPROCESS_FIT) table.rows.push_back({"Fit", "by the model's own function, to " + size});
    else
        table.rows.push_back({"Fit", fmt::format("{} to {}, keeping the central {:.4g}%; {} interpolation as in {}",
                                                 fit.mode, size, 100 * fit.crop, fit.interpolation, fit.resizer)});
    for (const Value& filter : model.filter) table.rows.push_back({"Filter", files::write_json(filter)});
    if (!model.mean.empty())
        table.rows.push_back({"Normalise", fmt::format("mean {:.4g}; deviation {:.4g}", fmt::join(model.mean, ", "),
                                                       fmt::join(model.std, ", "))});
    return table;
}

void add_model(Summary& summary, const Runs& runs) {
    const DocumentedRun& run = first_of_model(runs);
    const auto model = run.model.as<ModelInfo>();
    Table table{.columns = {{"Property"}, {"Value"}}};
    const auto row = [&](const char* name, const std::string& text) {
        if (!text.empty()) table.rows.push_back({name, text});
    };
    row("Architecture", model.about.empty() ? run.config["model"]["type"].value_or("") : model.about);
    row("Hash of the weights", model.hash.empty() ? "the model gives none" : model.hash);
    row("Classes", fmt::format("{:.400}", fmt::to_string(fmt::join(model.classes, ", "))));
    for (const DocumentedRun& training : of_task(runs, "train"))
        if (training.summary.has("trained_on"))
            row("Training", fmt::format("“{}”: {} images, {} epochs, seed {}", training.name(),
                                        training.summary["trained_on"].number(), training.summary["epochs"].size(),
                                        training.config["seed"].number()));
    add(summary, {Heading{"The model"}, table, preprocessing_of(run)});
}

void add_data(Summary& summary, const Runs& runs) {
    Table counts{"Photographs and patients",
                 {{"Run"},
                  {"Task"},
                  {"Assessed", "integer"},
                  {"Skipped", "integer", "unreadable or without a label; each run's skipped.csv says why"},
                  {"Duplicates", "integer"},
                  {"Trained on", "integer", "those that the model learned from; blank if that is not known"},
                  {"Patients", "integer"},
                  {"Labels"}}};
    Table origins{"Where they came from", {{"Run"}, {"Data"}, {"Fovea"}, {"SHA-256 of the names, labels and images"}}};
    for (const DocumentedRun& run : runs) {
        if (run.data.is_null()) continue;
        std::vector<std::string> labels;
        for (const std::string& label : run.data["labels"].keys())
            labels.push_back(fmt::format("{} {}", label, run.data["labels"][label].number()));
        counts.rows.push_back({run.name(), run.task(), run.summary["images"], run.summary["skipped"].value_or(0),
                               run.summary["duplicates"].value_or(0), run.summary["trained_on"], run.data["patients"],
                               fmt::format("{:.200}", fmt::to_string(fmt::join(labels, ", ")))});
        const Value& data = run.config["data"];
        std::string origin = data["type"].value_or("");
        if (data.has("split"))
            origin +=
                fmt::format(", part {}", fmt::join(data["split"]["part"].as<std::vector<std::string>>(), " and "));
        if (data["filtered"] == true) origin += ", filtered";
        if (data.has("sample")) origin += ", a random sample";
        origins.rows.push_back({run.name(), origin, run.summary["versions"]["fovea"], run.summary["hashes"]["data"]});
    }
    add(summary, {Heading{"The data"}, counts, origins});
}

std::string how_chosen(const DocumentedRun& calibration) {
    const Value& task = calibration.config["task"];
    std::string aim = "the greatest sum of sensitivity and specificity";
    if (task.has("sensitivity")) aim = fmt::format("a sensitivity of {:g}%", 100 * task["sensitivity"].number());
    if (task.has("confidence")) aim += fmt::format(" with {:g}% confidence", 100 * task["confidence"].number());
    return fmt::format("The threshold, {}, was chosen in “{}” on {} photographs, for {}.",
                       calibration.summary["calibrator"].as<calibration::Fitted>().threshold_in_words(),
                       calibration.name(), calibration.summary["images"].number(), aim);
}

void add_operating_point(Summary& summary, const Runs& runs) {
    add(summary, {Heading{"The operating point"}});
    const auto answered = std::ranges::find_if(runs, [](const DocumentedRun& run) { return !run.answer.is_null(); });
    add(summary, {Text{"The model's answer is " + answered->answer.text() + '.'}});
    for (const DocumentedRun& run : of_task(runs, "calibrate")) {
        if (!run.summary.has("threshold") || run.config["calibrator"].has("fitted")) continue;
        if (run.summary["calibrator"]["fit"] != answered->summary["calibrator"]["fit"] ||
            run.summary["threshold"] != answered->summary["calibrator"]["threshold"]) {
            add(summary, {Text{fmt::format("in {}: the calibrator of {} is not in use\nset calibrator.fitted to its "
                                           "calibrator.json, and start the run again",
                                           answered->name(), run.name()),
                               "warning"}});
            continue;
        }
        Table table = results::referral_table(run.summary);
        table.title = "On those photographs, out of fold";
        add(summary, {Text{how_chosen(run)}, table});
    }
}

} // namespace

void add_methods(Summary& summary, const Runs& runs, const Statements& statements) {
    add_statements(summary, statements);
    add_model(summary, runs);
    add_data(summary, runs);
    add_operating_point(summary, runs);
}

} // namespace fovea::document
