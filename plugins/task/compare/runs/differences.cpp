#include "numerics/metrics/auc_difference.hpp"
#include "numerics/metrics/wording.hpp"
#include "runs/sections.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/paired.hpp"

namespace fovea::compare {
namespace {

using results::Rows;

/// The rows of two models for the photographs of one data set that both answered, with the same label.
struct SharedRows {
    Value keys; ///< that say whose they are
    Rows first;
    Rows second;
};

std::vector<SharedRows> shared_rows(const Comparison& comparison) {
    std::vector<SharedRows> all;
    for (const auto& [baseline, model] : comparison.pairs())
        for (std::size_t data = 0; data < comparison.data().size() && baseline.models.size() + model.models.size() == 2;
             ++data) {
            const Cell& others = comparison.cell(model.models.front(), data, 0);
            Cell first;
            Cell second;
            for (const auto& [key, seen] : comparison.cell(baseline.models.front(), data, 0))
                if (others.contains(key) && comparable(seen, others.at(key))) {
                    first.emplace(key, seen);
                    second.emplace(key, others.at(key));
                }
            const Value keys =
                Value::table({{"baseline", baseline.name}, {"model", model.name}, {"data", comparison.data()[data]}});
            if (!first.empty()) all.push_back({keys, rows_of(first), rows_of(second)});
        }
    return all;
}

results::Difference auc_of_disease(const SharedRows& rows) {
    for (const Rows* side : {&rows.first, &rows.second})
        if (!side->question.ranks || !side->question.knows_health()) return {};
    const auto [first, second, change, p] = metrics::auc_difference(
        rows.first.column<double>(&results::Row::suspicion), rows.second.column<double>(&results::Row::suspicion),
        rows.first.column<char>(&results::Row::diseased), rows.first.patients());
    return {first, second, change, p};
}

/// Tests that are corrected together.
class TestFamily {
public:
    void add(const std::string& figure, const SharedRows& rows, const results::Difference& found) {
        if (std::isnan(found.first)) return;
        p_.push_back(found.p);
        entries_.push_back(
            Value::table({{"figure", figure}})
                .update(rows.keys)
                .update(Value::table({{"images", rows.first.size()},
                                      {"baseline_value", found.first},
                                      {"value", found.second},
                                      {"difference", found.change.value},
                                      {"p", found.p}}))
                .set("intervals", Value::table({{"difference", Range{found.change.low, found.change.high}}})));
    }

    void report(Summary& summary, const char* key, const std::string& title, const std::string& method) {
        if (entries_.empty()) return;
        blocks::Table table{.columns = {{"Data"},
                                        {"Baseline"},
                                        {"Model"},
                                        {"Figure"},
                                        {"Images", "integer"},
                                        {"Baseline's", "number"},
                                        {"Model's", "number"},
                                        {"Difference", "number"},
                                        {"p", "number"},
                                        {"Corrected", "number"}},
                            .caption = method + " The corrected p allows for the number of rows (Holm)."};
        const std::vector<double> corrected = metrics::holm(p_);
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            const Value& entry = entries_[i].set("p_holm", corrected[i]);
            table.rows.push_back({entry["data"], entry["baseline"], entry["model"],
                                  results::NamedFigure(entry["figure"].text()).words(), entry["images"],
                                  entry["baseline_value"], entry["value"], results::estimate_in(entry, "difference"),
                                  entry["p"], corrected[i]});
        }
        summary.figures.set(key, entries_);
        results::add(summary, {blocks::Heading{title}, table});
    }

private:
    std::vector<Value> entries_;
    std::vector<double> p_;
};

} // namespace

std::string difference_in_words(const Comparison& comparison, std::uint64_t seed) {
    if (comparison.attacked()) return "";
    for (const SharedRows& rows : shared_rows(comparison))
        for (const results::NamedFigure& named : {results::NamedFigure("dice"), results::NamedFigure("mae")})
            if (const auto [first, second, change, p] = difference(*named.figure, rows.first, rows.second, seed);
                !std::isnan(first))
                return fmt::format("On {} of {}, the {} of “{}” is {:.3g} and that of “{}” {:.3g}; the difference {}.",
                                   pipeline::counted(rows.first.size(), "photograph"), rows.keys["data"].text(),
                                   named.words(), rows.keys["model"].text(), second, rows.keys["baseline"].text(),
                                   first, std::isnan(p) ? "is the same for all" : metrics::chance_in_words(p));
    return "";
}

void add_differences(Summary& summary, const Comparison& comparison, std::uint64_t seed) {
    if (comparison.attacked()) return;
    TestFamily aucs;
    TestFamily others;
    for (const SharedRows& rows : shared_rows(comparison)) {
        aucs.add("auc", rows, auc_of_disease(rows));
        const std::set<std::string> tested{"accuracy", "sensitivity",
                                           rows.first.question.of_disease() ? "auc" : "disease_auc"};
        for (const results::Figure& figure : results::all_figures())
            if (!figure.on_request && !tested.contains(figure.key))
                others.add(figure.key, rows, difference(figure, rows.first, rows.second, seed));
    }
    aucs.report(summary, "auc_tests", "AUC of disease",
                "DeLong's test, which counts a patient's photographs together where patients are known.");
    others.report(summary, "differences", "The other figures",
                  "A share gets the sign test over patients; any other figure, a test that resamples them.");
}

} // namespace fovea::compare
