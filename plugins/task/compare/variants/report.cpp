#include "variants/report.hpp"

#include "io/csv_writer.hpp"
#include "io/json.hpp"
#include "numerics/metrics/estimates.hpp"
#include "numerics/metrics/intervals.hpp"
#include "pairing.hpp"
#include "tasks/results/tables.hpp"
#include "variants/scores.hpp"

#include <cmath>
#include <set>

namespace fovea::compare {
namespace {

using results::Figure;
using Names = std::vector<std::string>;

/// The first that every variant has, since a detector has no accuracy.
const Figure& leading_figure(const Scores& scores, std::size_t variants) {
    for (const Figure* figure : scores.figures()) {
        std::size_t having = 0;
        for (std::size_t i = 0; i < variants; ++i) having += std::isnan(scores.mean(i, *figure).mean.value) ? 0 : 1;
        if (having == variants) return *figure;
    }
    return *scores.figures().front();
}

std::string finding(const Scores& scores, const Names& names, const std::vector<FoldTest>& tests) {
    const Figure& figure = leading_figure(scores, names.size());
    const std::string word = results::NamedFigure(figure.key).words();
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t i = 0; i < names.size(); ++i)
        if (const double mean = scores.mean(i, figure).mean.value; !std::isnan(mean)) ranked.emplace_back(mean, i);
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.first; });
    if (ranked.size() < 2) return fmt::format("Only one variant has its {}, so nothing is compared.", word);
    if (ranked.front().first - ranked.back().first < 1e-9)
        return fmt::format("The variants have the same mean {}, {:.3f}.", word, ranked.front().first);
    const std::string text =
        fmt::format("“{}” has the highest mean {}, {:.3f}, and “{}” the lowest, {:.3f}.", names[ranked.front().second],
                    word, ranked.front().first, names[ranked.back().second], ranked.back().first);

    std::vector<FoldTest> made = tests;
    std::erase_if(made,
                  [&](const FoldTest& test) { return test.figure->key != figure.key || std::isnan(test.plain.p); });
    if (made.empty()) return text + " The folds are too few, or too alike, for a test.";
    const auto clear = std::ranges::count_if(made, [](const auto& test) { return test.corrected_holm < significance; });
    const FoldTest best = std::ranges::min(made, {}, [](const FoldTest& test) { return test.corrected.p; });
    const bool ahead = best.plain.mean.value >= 0;
    const std::string lead =
        fmt::format("“{}” leads “{}” by {:.3f} over {} folds ({} after correction)",
                    names[ahead ? best.variant : best.baseline], names[ahead ? best.baseline : best.variant],
                    std::abs(best.plain.mean.value), best.folds, p_in_words(best.corrected_holm));
    if (made.size() == 1)
        return text + fmt::format(" {}, which {} be chance.", lead, clear > 0 ? "is unlikely to" : "may");
    if (clear == 0) return text + fmt::format(" Every difference may be chance. In the clearest, {}.", lead);
    return text + fmt::format(" The difference is more than chance in {} of {} pairs. In the clearest, {}.", clear,
                              made.size(), lead);
}

blocks::Plot plot_of(const Scores& scores, const Names& names, const Figure& figure) {
    blocks::Plot plot{
        figure.column.title, {"Variant", "number", Range{-0.5, names.size() - 0.5}}, {figure.column.title}};
    plot.x.names = names;
    blocks::Series means{"mean, with its 95% interval", "points"};
    blocks::Series folds{"one fold", "points"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        metrics::add_point(means, plot.x.ticks.emplace_back(i), scores.mean(i, figure).mean);
        for (const auto& [fold, record] : scores.folds(i)) {
            folds.x.push_back(i + 0.18);
            folds.y.push_back(record[figure.key].number());
        }
    }
    plot.series = {means, folds};
    return plot;
}

void add_means(Summary& summary, const Scores& scores, const std::vector<Variant>& variants) {
    blocks::Table changes{.columns = {{"Variant"}, {"What it changes"}}};
    results::FigureTable table({{"Variant"}});
    Value entries = Value::list();
    for (std::size_t i = 0; i < variants.size(); ++i) {
        const auto& [name, overrides, config] = variants[i];
        metrics::Estimates means;
        Value deviations = Value::table();
        for (const auto& [fold, record] : scores.folds(i)) means.images += record["images"].as<std::size_t>();
        for (const Figure* figure : scores.figures()) {
            const metrics::TTest test = scores.mean(i, *figure);
            means.figures.emplace_back(figure->key, test.mean);
            deviations.set(figure->key, test.deviation);
        }
        entries.push(Value::table({{"variant", name}, {"overrides", overrides}, {"folds", scores.folds(i).size()}})
                         .update(means)
                         .set("standard_deviations", deviations));
        table.add({name}, entries.items().back());

        Names lines;
        for (const std::string& key : overrides.keys())
            lines.push_back(key + " = " + files::write_json(overrides[key]));
        changes.rows.push_back({name, lines.empty() ? "nothing" : fmt::to_string(fmt::join(lines, "; "))});
    }
    summary.figures.set("results", entries);
    summary.table = table.of({"folds", "accuracy", "f1_weighted", "mcc", "auc"}, "",
                             "Means over the folds' test parts. The 95% intervals allow for the overlap of the folds.");
    results::add(summary, {blocks::Heading{"The variants"}, summary.table, changes});
}

void add_tests(Summary& summary, const Names& names, const std::vector<FoldTest>& tests) {
    blocks::Table table{
        .columns = {{"Figure"},
                    {"Variant"},
                    {"Against"},
                    {"Difference", "number", "The mean over the folds, with its corrected 95% interval"},
                    {"p", "number", "The paired t-test, which takes the folds for independent and so finds too much"},
                    {"Corrected", "number", "For the training images that the folds share (Nadeau and Bengio)"},
                    {"And for the pairs", "number", "Also for the number of pairs (Holm). Go by this one"}}};
    Value entries = Value::list();
    for (const FoldTest& test : tests) {
        if (test.folds == 0) continue;
        const blocks::Estimate& difference = test.corrected.mean;
        table.rows.push_back({test.figure->column.title, names[test.variant], names[test.baseline], difference,
                              test.plain.p, test.corrected.p, test.corrected_holm});
        entries.push(
            Value::table({{"figure", test.figure->key},
                          {"baseline", names[test.baseline]},
                          {"variant", names[test.variant]},
                          {"folds", test.folds},
                          {"difference", difference.value},
                          {"t", test.plain.t},
                          {"p", test.plain.p},
                          {"p_holm", test.plain_holm},
                          {"t_corrected", test.corrected.t},
                          {"p_corrected", test.corrected.p},
                          {"p_corrected_holm", test.corrected_holm},
                          {"intervals", Value::table({{"difference", Range{difference.low, difference.high}}})}}));
    }
    summary.figures.set("tests", entries);
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Paired tests"}, table});
}

void add_folds(Summary& summary, Run run, const Scores& scores, const Names& names) {
    blocks::Table table{.columns = {{"Variant"}, {"Fold", "integer"}, {"Test images", "integer"}},
                        .caption = "Each has its model and its own report in variants/NAME/fold-N."};
    Names header{"variant", "fold", "images"};
    for (const Figure* figure : scores.figures()) {
        table.columns.push_back(figure->column);
        header.push_back(figure->key);
    }
    files::CsvWriter csv(header);
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (const auto& [fold, record] : scores.folds(i)) {
            std::vector<Value>& row = table.rows.emplace_back();
            for (const std::string& key : header) row.push_back(record[key]);
            csv.row(row);
        }
    }
    run.write("folds.csv", csv.text());
    summary.blocks.insert(summary.blocks.end(), {blocks::Heading{"Each fold"}, table});
}

} // namespace

Summary report_variants(Run run, const Options& options, const std::vector<Variant>& variants) {
    const Names names = names_of(variants);
    const Scores scores(run, names);
    const std::vector<FoldTest> tests = scores.tests(pairs_among(names, options.baseline));

    Names sentences;
    if (const std::size_t jobs = names.size() * *options.folds; scores.finished() < jobs)
        sentences.push_back(fmt::format("So far {} of the {} trainings are done.", scores.finished(), jobs));
    if (!scores.figures().empty()) sentences.push_back(finding(scores, names, tests));
    if (sentences.empty()) sentences.emplace_back("No fold has a figure: each needs healthy and diseased eyes.");
    const std::string text = fmt::to_string(fmt::join(sentences, " "));

    Summary summary{"Comparison of variants",
                    Value::table({{"compared", "variants"}, {"test_to_train", scores.test_to_train()}}),
                    {blocks::Text{text, "finding"}}};
    std::set<bool> classifiers;
    for (std::size_t i = 0; i < names.size(); ++i)
        for (const auto& [fold, record] : scores.folds(i)) classifiers.insert(record.has("accuracy"));
    if (classifiers.size() > 1)
        summary.blocks.emplace_back(blocks::Text{"A detector's AUC tells diseased from healthy, and a classifier's is "
                                                 "the mean over its classes. They are alike only with two classes.",
                                                 "warning"});
    for (const Figure* figure : scores.figures())
        if (std::ranges::count(main_figures(), figure->key) > 0)
            summary.blocks.emplace_back(plot_of(scores, names, *figure));
    add_means(summary, scores, variants);
    add_tests(summary, names, tests);
    add_folds(summary, run, scores, names);
    summary.table.caption = text;
    return summary;
}

} // namespace fovea::compare
