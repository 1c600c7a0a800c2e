#include "report.hpp"

#include "numerics/metrics/wording.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/plots.hpp"
#include "tasks/results/quality_report.hpp"
#include "tasks/results/strata.hpp"
#include "tasks/results/tables.hpp"

namespace fovea::evaluate {
namespace {

using namespace blocks;
using namespace results;

Keys class_keys() {
    return {"sensitivity", "specificity", "precision", "auc", "average_precision", "dice"};
}

Keys label_keys() {
    return {"called_diseased", "mean_probability", "mean_score"};
}

Keys after_images(Keys keys) {
    keys.insert(keys.begin(), "images");
    return keys;
}

Value figures_of(const Rows& rows, std::uint64_t seed) {
    Value figures = measure(rows, usual_keys(), seed);
    Value classes;
    for (const int answer : rows.question.decides ? shown_answers(rows) : std::vector<int>()) {
        const Rows own = rows.against(answer);
        classes.append(rows.question.answers[answer],
                       measure(own, class_keys(), seed).set("images", own.count(&Row::diseased)));
    }
    for (std::size_t i = 0; i < rows.question.structures.size(); ++i)
        classes.append(rows.question.structures[i], measure(rows.of_structure(i), {"dice"}, seed));
    Value labels;
    if (rows.question.knows_health())
        for (const auto& [label, own] : rows.by([](const Row& row) { return row.item().label; }))
            labels.append(label, measure(own, label_keys(), seed));
    const Value confusion = rows.question.decides ? counts_of(confusion_matrix(rows, "")) : Value();
    return figures.update(Value::table({{"classes", classes}, {"labels", labels}, {"confusion", confusion}}))
        .update(measure_patients(rows, usual_keys(), seed));
}

bool has_both_rates(const Value& figures) {
    return !std::isnan(figures["sensitivity"].number() + figures["specificity"].number());
}

std::string finding(const Value& figures) {
    const auto defined = [&](const char* key) { return !std::isnan(figures[key].number()); };
    const std::string photographs = pipeline::counted(figures["images"].as<std::size_t>(), "photograph");
    if (defined("dice")) return fmt::format("Over {}, the mean Dice is {}.", photographs, in_words(figures, "dice"));
    if (defined("mae"))
        return fmt::format(
            "Over {}, the mean absolute error is {}. The bias is {:.3g}, and the limits of agreement are "
            "{:.3g} and {:.3g}.",
            photographs, in_words(figures, "mae"), figures["bias"].number(),
            figures["lower_limit_of_agreement"].number(), figures["upper_limit_of_agreement"].number());
    std::string text = defined("accuracy")
                           ? fmt::format("Of {}, the model is right on {}.", photographs, in_words(figures, "accuracy"))
                           : fmt::format("The model scored {}.", photographs);
    const auto add_referrals = [&](const Value& of, const char* opening, const char* noun) {
        if (has_both_rates(of))
            text += fmt::format(" {} {} of the diseased {}, and clears {} of the healthy ones.", opening,
                                metrics::percent(of["sensitivity"].number()), noun,
                                metrics::percent(of["specificity"].number()));
    };
    add_referrals(figures, "It finds disease in", "eyes");
    add_referrals(figures["patients"], "Going by the worse eye, it refers", "patients");
    if (defined("auc"))
        text += fmt::format(" Its area under the ROC curve (AUC) is {:.3f}, where 0.5 is guessing and 1 is perfect.",
                            figures["auc"].number());
    else if (figures["images"] != 0) text += " They are all of one class, so there is no AUC.";
    return text;
}

void add_operating_point(Summary& summary, const pipeline::Decision& decision, const Question& question) {
    if (const std::optional<double> threshold = decision.threshold())
        summary.figures.update(calibration::threshold_figures(*threshold, !decision.scores()));
    summary.figures.update(Value::table({{"prevalence", question.prevalence}}));
    add(summary, {Heading{"The operating point"}, Text{"The model's answer is " + decision.rule() + '.'},
                  referral_table(summary.figures)});
    if (const Value& patients = summary.figures["patients"]; has_both_rates(patients))
        add_caption(summary,
                    fmt::format("By patient ({}), sensitivity is {} and specificity {}.", patients["count"].number(),
                                in_words(patients, "sensitivity"), in_words(patients, "specificity")));
}

} // namespace

Summary report(const RecordedAnswers& answers, std::uint64_t seed) {
    const Rows rows = answers.answered();
    const Value figures = with_subgroups(rows, [&](const Rows& own) { return figures_of(own, seed); });
    const FigureTable sources = rows_named(
        "Source",
        Value::table({{"all", figures}}).update(figures["sources"].size() > 1 ? figures["sources"] : Value()));
    Summary summary{"Evaluation", figures, {Text{finding(figures), "finding"}}, sources.of(main_keys())};
    if (!rows.question.decides && !rows.question.quantity)
        add(summary, {Text{"The score has no threshold, so only its ranking is measured. A fitted calibrator, or "
                           "decision.cuts, gives it one.",
                           "note"}});
    add(summary, {Heading{"Results"}});
    add(summary, plots_of(rows));
    add(summary, {sources.of(main_keys(), "Main figures",
                             "Below each figure is its 95% interval, which counts a patient's eyes together where "
                             "patients are known. A blank is undefined.")});
    if (figures["classes"].size() > (rows.question.decides ? 0 : 1))
        add(summary,
            {rows_named("Class", figures["classes"]).of(after_images(class_keys()), "Each class against the rest")});
    if (figures.has("labels"))
        add(summary,
            {rows_named("Label", figures["labels"]).of(after_images(label_keys()), "How diseased each label looks")});
    if (const Table further = sources.of(further_keys(), "Further figures"); further.columns.size() > 1)
        add(summary, {further});
    if (rows.question.refers()) add_operating_point(summary, answers.decision(), rows.question);
    return summary;
}

void add_rejected(Summary& summary, const RecordedAnswers& answers, std::uint64_t seed) {
    if (!answers.recorded.checked()) return;
    add_quality_check(summary, answers, seed, "The figures are for those that pass.");
    if (answers.table.question.quantity) return;
    add(summary, {Heading{"With the rejected photographs referred", 2}});
    Rows rows = answers.assessed();
    if (!rows.question.refers()) {
        add(summary, {Text{"For these figures, name the healthy classes in decision.healthy, and give a detector a "
                           "threshold.",
                           "note"}});
        return;
    }
    for (Row& row : rows.all) row.referred = row.referred || row.of->status == Status::rejected;
    Keys keys{"sensitivity", "specificity", "ppv", "npv", "referrals_per_1000"};
    const Value patients = measure_patients(rows, keys, seed);
    // Of more than two answers, a referral names none.
    if (rows.question.of_disease()) keys.emplace_back("accuracy");
    const Value referred = measure(rows.by_health(), keys, seed)
                               .update(patients)
                               .update(Value::table({{"prevalence", rows.question.prevalence}}));
    summary.figures.set("quality", Value(summary.figures["quality"]).set("referred", referred));
    add(summary, {referral_table(referred)});
    if (has_both_rates(referred))
        pipeline::add_to_finding(summary,
                                 fmt::format("With the rejected ones referred, sensitivity is {} and specificity {}.",
                                             metrics::percent(referred["sensitivity"].number()),
                                             metrics::percent(referred["specificity"].number())));
}

void add_strata(Summary& summary, const Rows& rows) {
    if (!summary.figures.has("strata")) return;
    add(summary, {Heading{"Strata"}});
    if (const Value gaps = worst_strata(rows, {"accuracy", "sensitivity", "specificity", "above_min_dice"});
        !gaps.is_null()) {
        summary.figures.set("worst_strata", gaps);
        add(summary, {Text{clearest_gap(gaps)}});
        add_caption(summary, clearest_gap(gaps));
    }
    add(summary, strata_tables(summary.figures));
}

void add_each_image(Summary& summary, const Rows& rows) {
    const bool scores = !rows.empty() && !std::isnan(rows.all.front().of->value());
    Table table{.columns = {{"Image"},
                            {"Label"},
                            scores ? Column{rows.question.measures("dice") ? "Dice" : "Score", "number"}
                                   : Column{"Probability of the label", "percent"}},
                .caption = "images.csv holds every output."};
    if (rows.question.decides) table.columns.insert(table.columns.begin() + 2, {{"Answer"}, {"Outcome"}});
    for (const Row& each : rows) {
        std::vector<Value>& row = table.rows.emplace_back(std::vector<Value>{
            each.item().name, each.item().label, scores ? each.of->value() : each.of->probabilities[each.truth]});
        if (rows.question.decides)
            row.insert(row.begin() + 2, {rows.question.answers[each.predicted], each.right ? "right" : "wrong"});
    }
    add(summary, {Heading{"Each photograph"}, table});
}

} // namespace fovea::evaluate
