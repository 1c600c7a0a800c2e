#include "report.hpp"

#include "differences.hpp"
#include "estimate.hpp"
#include "numerics/metrics/wording.hpp"
#include "shift.hpp"
#include "tasks/home/labels.hpp"
#include "tasks/images/inspection.hpp"
#include "tasks/pipeline/names.hpp"
#include "tasks/results/measure.hpp"
#include "tasks/results/tables.hpp"

#include <fmt/ranges.h>

namespace fovea::site {
namespace {

using namespace blocks;
using results::add;
using results::Rows;

std::string reason_for(const Shift& shift, const std::vector<std::string>& looks,
                       const std::vector<std::string>& behaviour) {
    if (shift.is_far() && looks.empty()) return "The photographs differ from those at home.";
    if (shift.is_far())
        return fmt::format("The photographs differ from those at home ({}).",
                           fmt::join(std::span(looks).first(std::min<std::size_t>(looks.size(), 3)), "; "));
    if (shift.is_hazy())
        return fmt::format(
            "{} of the photographs are hazy, as from a smeared lens or cataracts, against about 7% at home.",
            metrics::percent(shift.hazy));
    if (shift.distance > Shift::far)
        return "The photographs may differ from those at home, but they are too few to tell.";
    if (behaviour.empty()) return "The photographs look like those at home.";
    return fmt::format("The photographs look like those at home, so other patients are the likelier cause of {}.",
                       fmt::join(behaviour, "; "));
}

Value verdict_on(const results::RecordedAnswers& answers, const Rows& rows, const Home& home, const ShiftTest& test,
                 std::uint64_t seed) {
    const home::Photographs photographs = home::Photographs::of(answers, rows);
    const Shift shift = test.of(photographs);
    Value figures = behaviour_of(rows, answers.recorded.checked(), seed);
    std::vector<std::string> differences = differences_in_look(home.photographs, photographs);
    const std::vector<std::string> behaviour = differences_in_behaviour(home.behaviour, figures);
    figures.set("alarm", shift.alarms() ? 1 : 0).set("reason", reason_for(shift, differences, behaviour));
    differences.insert(differences.end(), behaviour.begin(), behaviour.end());
    return figures.set("shift", Value(shift).set("differences", differences));
}

/// A stratum's alarm is the run's too, since the others would dilute it.
void raise_strata(Value& figures) {
    std::vector<std::string> raised;
    for (const std::string& column : figures["strata"].keys())
        for (const Value& strata = figures["strata"][column]; const std::string& name : strata.keys())
            if (strata[name]["alarm"] == 1) raised.push_back(fmt::format("{} {}", column, name));
    if (figures.has("strata")) figures.set("latest", Value(figures["strata"].at(0).items().back()));
    if (raised.empty() || figures["alarm"] == 1) return;
    figures.set("alarm", 1)
        .set("reason", fmt::format("The photographs differ from those at home in {}.", pipeline::first_few(raised)));
}

std::string finding(const Value& figures) {
    const std::string photographs = pipeline::counted(figures["images"].as<std::size_t>(), "photograph");
    std::string text = figures["alarm"] == 1
                           ? fmt::format("Do not rely on the figures from home for these {}. {}", photographs,
                                         figures["reason"].text())
                           : fmt::format("No alarm for these {}. {}", photographs, figures["reason"].text());
    const Value& own = figures["estimate"];
    if (own.is_null())
        return text + " Only labels can tell how good the model is here: to-label.csv lists those to grade.";
    std::vector<std::string> parts;
    for (const char* key : {"sensitivity", "specificity", "auc"})
        if (!std::isnan(own[key].number()))
            parts.push_back(fmt::format("{} {}", results::NamedFigure(key).words(), results::in_words(own, key)));
    return text + fmt::format(" From {}: {}.", pipeline::counted(own["images"].as<std::size_t>(), "label"),
                              fmt::join(parts, ", "));
}

Table verdicts_table(const std::string& title, const Value& verdicts) {
    Table table{.columns = {{title},
                            {"Images", "integer"},
                            {"Alarm"},
                            {"Distance", "number", "from home, in its standard deviations"},
                            {"By chance"},
                            {"Told apart", "number", "the AUC of home against here; 0.5 if they are alike"},
                            {"Unfamiliar", "percent", "5% of home's own are"},
                            {"Hazy", "percent", "about 7% of home's own are"},
                            {"Referred", "percent"}}};
    for (const std::string& name : verdicts.keys()) {
        const Value& each = verdicts[name];
        const Value& shift = each["shift"];
        table.rows.push_back({name, each["images"], each["alarm"] == 1 ? "yes" : "no", shift["distance"],
                              metrics::p_in_words(shift["p"].number()), shift["auc"], shift["unfamiliar"],
                              shift["hazy"], each["called_diseased"]});
    }
    return table;
}

void add_strata(Summary& summary, const std::string& column, const Value& strata) {
    constexpr std::size_t most_names = 8;
    Plot plot{"Distance from home by " + column,
              {column},
              {"Standard deviations"},
              {{"", strata.size() > 60 ? "line" : "marked"},
               {"alarm", "points"},
               {"", "guide", {0, strata.size() - 1.0}, {Shift::far, Shift::far}}}};
    for (std::size_t i = 0; i < strata.size(); ++i) {
        for (Series& series : std::span(plot.series).first(strata.at(i)["alarm"] == 1 ? 2 : 1)) {
            series.x.push_back(static_cast<double>(i));
            series.y.push_back(strata.at(i)["shift"]["distance"].number());
        }
        if (i % (1 + (strata.size() - 1) / most_names) != 0) continue;
        plot.x.ticks.push_back(static_cast<double>(i));
        plot.x.names.push_back(strata.keys()[i]);
    }
    std::erase_if(plot.series, [](const Series& series) { return series.x.empty(); });
    plot.caption =
        "An alarm needs a distance above the dashed line, or over 20% hazy photographs, with a p below 0.001.";
    add(summary, {Heading{"By " + column}, plot, verdicts_table(column, strata)});
}

} // namespace

Summary report(const results::RecordedAnswers& answers, const Home& home, std::uint64_t seed) {
    const ShiftTest test(home.photographs);
    Value figures = with_subgroups(answers.assessed(),
                                   [&](const Rows& rows) { return verdict_on(answers, rows, home, test, seed); });
    raise_strata(figures);
    if (answers.answered().count(home::is_labelled) > 0) figures.set("estimate", estimate(answers.answered(), seed));
    figures.set("home", home.figures);

    Summary summary{"A new clinic",
                    figures,
                    {Text{finding(figures), "finding"}},
                    verdicts_table("Photographs", Value::table({{"all", figures}, {"latest", figures["latest"]}}))};
    add(summary, {summary.table});
    results::add_caption(summary, finding(figures));
    Table differences{.columns = {{"What differs from home"}}};
    for (const Value& words : figures["shift"]["differences"].items()) differences.rows.push_back({words});
    if (!differences.rows.empty()) add(summary, {differences});

    const Value both = Value::table({{"at home", home.figures}, {"here, from the labels", figures["estimate"]}});
    add(summary, {Heading{"The model's figures"}, results::rows_named("Where", both)
                                                      .of({"images", "sensitivity", "specificity", "auc", "accuracy"},
                                                          "", "Below each figure is its 95% interval.")});
    for (const std::string& column : figures["strata"].keys()) add_strata(summary, column, figures["strata"][column]);
    if (figures["sources"].size() > 1)
        add(summary, {Heading{"By source"}, verdicts_table("Source", figures["sources"])});
    return summary;
}

} // namespace fovea::site
