#include "report.hpp"

#include "numerics/metrics/reliability.hpp"
#include "numerics/metrics/wording.hpp"
#include "tasks/pipeline/names.hpp"

#include <fmt/format.h>

#include <cmath>

namespace fovea::evaluate {
namespace {

using namespace blocks;

/// More curves than there are safe colours cannot be told apart.
constexpr std::size_t most_curves = 7;

Column column_for(const std::string& key) {
    static const std::map<std::string, Column> columns{
        {"accuracy", {"Accuracy", "percent"}},
        {"f1_weighted", {"Weighted F1", "number"}},
        {"f1_macro", {"Macro F1", "number"}},
        {"mcc", {"MCC", "number", "Matthews's correlation of answer and label: 0 by chance, 1 if perfect"}},
        {"kappa_quadratic",
         {"Quadratic kappa", "number", "only for grades in a known order, as task.grades states it"}},
        {"auc", {"AUC", "number", "the chance that an image of a class ranks above one of the rest; 0.5 by guessing"}},
        {"average_precision", {"Average precision", "number"}},
        {"disease_auc", {"AUC of any disease", "number"}},
        {"disease_average_precision", {"Average precision of any disease", "number"}},
        {"ece",
         {"ECE", "number",
          "expected calibration error, the mean gap between a probability and how often it comes true"}},
        {"sensitivity", {"Sensitivity", "percent", "of the eyes that have the condition, those found"}},
        {"specificity", {"Specificity", "percent", "of the eyes without it, those cleared"}},
        {"precision", {"Precision", "percent", "of the eyes given this answer, those that have it"}},
        {"ppv", {"PPV", "percent"}},
        {"npv", {"NPV", "percent"}},
        {"referrals_per_1000", {"Referrals per 1000", "integer"}},
        {"called_diseased", {"Called diseased", "percent"}},
        {"mean_probability", {"Mean probability of disease", "percent"}},
        {"mean_score", {"Mean score", "number"}}};
    return columns.at(key);
}

/// A row for each of `rows`, and a column for each figure of the first that `keep` accepts.
Table table_of(
    const std::string& title, const std::string& row_title, const std::vector<Estimates>& rows,
    const std::function<bool(const std::string&)>& keep = [](const std::string&) { return true; }) {
    Table table{title, {{row_title}, {"Images", "integer"}}};
    for (const Estimates& each : rows) table.rows.push_back({each.name, each.images});
    for (const auto& [key, ignored] : rows.front().figures) {
        if (!keep(key)) continue;
        table.columns.push_back(column_for(key));
        for (std::size_t i = 0; i < rows.size(); ++i)
            table.rows[i].push_back(rows[i].find(key) != nullptr ? Value(*rows[i].find(key)) : Value());
    }
    return table;
}

bool is_headline(const std::string& key) {
    return key == "accuracy" || key == "sensitivity" || key == "specificity" || key == "auc" || key == "mcc";
}

std::string finding(const Figures& figures) {
    const Estimates& overall = figures.overall;
    const auto defined = [&](const char* key) {
        return overall.find(key) != nullptr && !std::isnan(overall.find(key)->value);
    };
    const std::string photographs = pipeline::counted(overall.images, "photograph");
    std::string text = defined("accuracy") ? fmt::format("Of {}, the model is right on {}.", photographs,
                                                         metrics::share_in_words(*overall.find("accuracy")))
                                           : fmt::format("The model scored {}.", photographs);
    const auto add_referrals = [&](const Estimates& of, const std::string& opening, const char* noun) {
        const double sensitivity = of.find("sensitivity")->value;
        const double specificity = of.find("specificity")->value;
        if (std::isnan(sensitivity + specificity)) return;
        text += fmt::format(" {} {} of the diseased {}, and clears {} of the healthy ones.", opening,
                            metrics::percent(sensitivity), noun, metrics::percent(specificity));
    };
    if (defined("sensitivity")) add_referrals(overall, "It finds disease in", "eyes");
    if (figures.patients) add_referrals(figures.patients->estimates, "Going by the worse eye, it refers", "patients");
    if (defined("auc"))
        text += fmt::format(" Its area under the ROC curve (AUC) is {:.3f}, where 0.5 is guessing and 1 is perfect.",
                            overall.find("auc")->value);
    else if (overall.images > 0) text += " They are all of one class, so there is no AUC.";
    return text;
}

Plot roc_curves(const LabelledAnswers& cases, const Evaluation& question, const Figures& figures) {
    Plot plot = metrics::roc_plot("ROC curves");
    const auto add = [&](const std::string& name, const metrics::Ranking& ranking) {
        const double auc = ranking.areas().auc;
        if (!std::isnan(auc)) plot.series.push_back(ranking.roc_curve(fmt::format("{} (AUC {:.2f})", name, auc)));
    };
    if (question.decision.knows_health() && question.decision.answers().size() == 2) {
        add("any disease", ranking_of_disease(cases));
        for (std::size_t i = 0;
             figures.labels.size() > 2 && figures.labels.size() <= most_curves && i < figures.labels.size(); ++i) {
            LabelledAnswers pair = cases;
            std::erase_if(pair, [&](const LabelledAnswer& each) {
                return each.diseased && each.label != figures.labels[i].name;
            });
            add(figures.labels[i].name, ranking_of_disease(pair));
        }
        if (question.decides && plot.series.size() > 1)
            plot.series.push_back(metrics::roc_mark(figures.overall.find("sensitivity")->value,
                                                    figures.overall.find("specificity")->value));
        plot.caption = "Against the healthy eyes, as the threshold moves.";
        return plot;
    }
    for (std::size_t i = 0; i < figures.answers.size() && plot.series.size() <= most_curves; ++i)
        add(figures.classes[i].name, ranking_of_answer(cases, figures.answers[i]));
    plot.caption = figures.answers.size() > most_curves ? "Each of the first classes against the rest."
                                                        : "Each class against the rest.";
    return plot;
}

void add_plots(std::vector<Value>& blocks, const LabelledAnswers& cases, const Evaluation& question,
               const Figures& figures) {
    std::vector<std::string> names;
    names.reserve(figures.classes.size());
    for (const Estimates& each : figures.classes) names.push_back(each.name);
    if (!names.empty() && names.size() <= 50)
        blocks.emplace_back(Matrix{"Confusion matrix", "Label", "The model's answer", names, names, figures.confusion});
    if (const Plot curves = roc_curves(cases, question, figures); curves.series.size() > 1) blocks.emplace_back(curves);
    const Forecasts forecasts(cases, question);
    if (!forecasts.probabilities.empty())
        blocks.emplace_back(metrics::reliability_diagram(
            forecasts.probabilities, forecasts.happened, column<int>(cases, &LabelledAnswer::group),
            forecasts.of_disease ? "Probability of disease" : "Probability of the likeliest answer",
            forecasts.of_disease ? "Share diseased" : "Share right"));
}

} // namespace

Summary report(const LabelledAnswers& cases, const Evaluation& question, const Figures& figures,
               const std::vector<Estimates>& sources) {
    Summary summary{"Evaluation"};
    std::vector<Value>& blocks = summary.blocks;
    blocks.emplace_back(Text{finding(figures), "finding"});
    if (!question.decides)
        blocks.emplace_back(Text{"The score has no threshold, so only its ranking is measured. A fitted calibrator, or "
                                 "decision.cuts, gives it one.",
                                 "note"});

    std::vector<Estimates> rows{figures.overall};
    rows.front().name = "all";
    if (sources.size() > 1) rows.insert(rows.end(), sources.begin(), sources.end());
    summary.table = table_of("", "Source", rows, is_headline);
    Table headline = table_of("Main figures", "Source", rows, is_headline);
    headline.caption =
        "Below each figure is its 95% interval, which counts a patient's eyes together where patients are "
        "known. A blank is undefined.";
    blocks.emplace_back(Heading{"Results"});
    add_plots(blocks, cases, question, figures);
    blocks.emplace_back(headline);
    if (!figures.classes.empty())
        blocks.emplace_back(table_of("Each class against the rest", "Class", figures.classes));
    if (!figures.labels.empty())
        blocks.emplace_back(table_of("How diseased each label looks", "Label", figures.labels));
    blocks.emplace_back(table_of("Further figures", "Source", rows, std::not_fn(is_headline)));
    return summary;
}

Table each_image(const pipeline::Predictions& predictions, const LabelledAnswers& cases, const Evaluation& question) {
    const bool scores = question.decision.scores();
    Table table{.columns = {{"Image"},
                            {"Label"},
                            scores ? Column{"Score", "number"} : Column{"Probability of the label", "percent"}},
                .caption = "images.csv holds every output."};
    if (question.decides) table.columns.insert(table.columns.begin() + 2, {{"Answer"}, {"Outcome"}});
    for (const LabelledAnswer& each : cases) {
        std::vector<Value> row{predictions.items()[each.image].name, each.label,
                               scores ? each.score : each.probabilities[each.truth]};
        if (question.decides)
            row.insert(row.begin() + 2,
                       {predictions.predicted(each.image), each.answer == each.truth ? "right" : "wrong"});
        table.rows.push_back(std::move(row));
    }
    return table;
}

} // namespace fovea::evaluate
