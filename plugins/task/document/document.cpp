#include "io/hash.hpp"
#include "io/json.hpp"
#include "privacy.hpp"
#include "sections.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/chrono.h>

#include <set>

namespace fovea::document {
namespace {

/// Of the record "edition/N", which holds all that the document is made from.
constexpr int edition_format = 2;
constexpr const char* edition_prefix = "edition/";

std::vector<Value> editions_in(Run run) {
    std::vector<Value> editions;
    run.each(edition_prefix, [&](const Value& edition) { editions.push_back(edition); });
    return editions;
}

/// What an edition was made from, in a form that every format of it gives.
Value origins_of(const Value& runs) {
    Value origins = Value::list();
    for (const Value& run : runs.items())
        origins.push(Value::list({run["folder"], without_names(run["config"]), without_names(run["summary"])}));
    return origins;
}

/// An evaluation, or one source of it.
struct Population {
    std::string name;
    Value figures; ///< by patient where they are known

    bool has_rates() const { return !std::isnan(figures["sensitivity"].number() + figures["specificity"].number()); }
    /// The mean of sensitivity and specificity, or else whichever figure it has.
    double merit() const {
        if (has_rates()) return (figures["sensitivity"].number() + figures["specificity"].number()) / 2;
        const bool lower = results::NamedFigure(leading_key()).figure->better == results::Better::lower;
        return (lower ? -1 : 1) * figures[leading_key()].value_or(1.0);
    }
    const char* leading_key() const {
        for (const char* key : {"accuracy", "dice", "mae"})
            if (figures.has(key)) return key;
        return "auc";
    }
};

/// The worst leads, so that a good result at home hides no bad one elsewhere.
std::string on_accuracy(const Runs& runs) {
    std::vector<Population> all;
    const auto add_one = [&](const std::string& name, const Value& figures) {
        const bool by_patient = figures.has("patients");
        const Value& count = by_patient ? figures["patients"]["count"] : figures["images"];
        all.push_back(
            {fmt::format("{} of {}", pipeline::counted(count.as<std::size_t>(), by_patient ? "patient" : "photograph"),
                         name),
             by_patient ? figures["patients"] : figures});
    };
    for (const DocumentedRun& run : of_task(runs, "evaluate")) {
        add_one("“" + run.name() + "”", run.summary);
        for (const Value& sources = run.summary["sources"]; const std::string& source : sources.keys())
            if (sources.size() > 1) add_one(fmt::format("{} in “{}”", source, run.name()), sources[source]);
    }
    if (all.empty()) return "";
    const Population& worst = *std::ranges::min_element(all, {}, &Population::merit);
    const std::string rank = all.size() > 1 ? fmt::format(" That is the worst of {} results.", all.size()) : "";
    if (worst.has_rates())
        return fmt::format("On the {}, the model's sensitivity is {} and its specificity {}.{} ", worst.name,
                           results::in_words(worst.figures, "sensitivity"),
                           results::in_words(worst.figures, "specificity"), rank);
    if (!worst.figures.has(worst.leading_key())) return "";
    return fmt::format("On the {}, the model's {} is {}.{} ", worst.name,
                       results::NamedFigure(worst.leading_key()).words(),
                       results::in_words(worst.figures, worst.leading_key()), rank);
}

/// Gathers one model's finished runs into a dated report to hand over.
class Document {
public:
    struct Options : Statements {
        std::vector<std::filesystem::path> runs;
        std::string title = "Model evaluation";
    };

    static void declare(Params<Options>& params) {
        params.about("One dated report on a model, from its finished runs");
        params.figures({"date", "runs", "hashes", "gates_met", "gates_missed"});
        params.add("runs", &Options::runs, "The folders of the model's finished runs; * and ? match any name")
            .required();
        params.add("title", &Options::title, "The document's title, such as the model's name and version");
        params.add("intended_use", &Options::intended_use, "What the model is for, and who acts on its answer");
        params.add("population", &Options::population, "Where, when and how the patients were chosen and photographed");
        params.add("reference_standard", &Options::reference_standard, "Who gave the labels, and by which rules");
    }

    Document(Options options, Host host) : options_(std::move(options)), host_(host) {}

    std::vector<std::string> prepare() {
        runs_ = gather(host_, options_.runs);
        std::vector<std::string> plan;
        plan.reserve(runs_.size());
        for (const DocumentedRun& run : runs_) plan.push_back(fmt::format("run: {}: {}", run.folder, run.task()));
        return plan;
    }

    /// The date moves only if one of the runs has changed.
    void run(Run run) const {
        const std::string hash = files::sha256(files::write_json(runs_));
        const std::vector<Value> earlier = editions_in(run);
        if (!earlier.empty() && earlier.back()["hash"] == hash) return;
        const bool same_runs = !earlier.empty() && origins_of(earlier.back()["runs"]) == origins_of(runs_);
        const Value date = same_runs ? earlier.back()["date"] : fmt::format("{:%F}", fmt::gmtime(std::time(nullptr)));
        run.append(fmt::format("{}{:06}", edition_prefix, earlier.size()),
                   Value::table({{"format", edition_format}, {"date", date}, {"hash", hash}, {"runs", runs_}}));
    }

    Summary summarise(Run run) const {
        const std::vector<Value> editions = editions_in(run);
        if (editions.empty()) throw Error("the run has no records to summarise");
        const Value& edition = editions.back();
        refuse_newer_format(edition, edition_format, "the document");
        const auto runs = edition["runs"].as<Runs>();

        Summary summary{fmt::format("{}, {}", options_.title, edition["date"].text()),
                        Value::table({{"date", edition["date"]},
                                      {"hashes", Value::table({{"weights", first_of_model(runs).model["hash"]}})}})};
        summary.table.columns = {{"Run"}, {"Task"}, {"Warnings", "integer"}};
        Value listed = Value::list();
        std::size_t met = 0;
        std::size_t gates = 0;
        for (const DocumentedRun& each : runs) {
            listed.push(
                Value::table({{"path", each.folder}, {"task", each.task()}, {"hashes", each.summary["hashes"]}}));
            summary.table.rows.push_back(
                {each.name(), each.task(), each.warnings ? Value(each.warnings->size()) : Value()});
            gates += std::max(each.config["require"].size(), each.summary["gates"].size());
            met += std::ranges::count(each.summary["gates"].items(), Value(true),
                                      [](const Value& gate) { return gate["passed"]; });
        }
        summary.figures.set("runs", listed).set("gates_met", met).set("gates_missed", gates - met);
        add_warnings(summary, runs);
        add_methods(summary, runs, options_);
        add_results(summary, runs);
        add_limits(summary, runs, options_);

        std::set<std::string> warnings;
        for (const Value& block : summary.blocks)
            if (block["role"] == "warning") warnings.insert(block["text"].text());
        summary.table.caption = fmt::format(
            "{}{} The figures come with {}.", on_accuracy(runs),
            gates == 0 ? "No gate was set." : fmt::format("It meets {} of {}.", met, pipeline::counted(gates, "gate")),
            warnings.empty() ? "no warning" : pipeline::counted(warnings.size(), "warning"));
        summary.blocks.insert(summary.blocks.begin(), blocks::Text{summary.table.caption, "finding"});
        return summary;
    }

private:
    static void add_warnings(Summary& summary, const Runs& runs) {
        const auto warn = [&](const DocumentedRun& run, const std::string& text) {
            add(summary, {blocks::Text{fmt::format("in {}: {}", run.name(), text), "warning"}});
        };
        const Value* answer = nullptr;
        for (const DocumentedRun& run : runs) {
            for (const std::string& warning : run.warnings.value_or(std::vector<std::string>())) warn(run, warning);
            if (!run.warnings)
                warn(run, "an earlier Fovea made this run, and kept neither its warnings nor its gates\nrun its config "
                          "again into the same folder, which repeats no work");
            if (run.answer.is_null()) continue;
            if (answer == nullptr) answer = &run.answer;
            else if (run.answer != *answer)
                warn(run, fmt::format("the answer is {}, but in an earlier run {}\ngive every run the same [decision] "
                                      "and [calibrator]",
                                      run.answer.text(), answer->text()));
        }
    }

    Options options_;
    Host host_;
    Runs runs_;
};

} // namespace
} // namespace fovea::document

FOVEA_TASK(fovea::document::Document, "document")
