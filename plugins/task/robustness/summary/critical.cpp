#include "summary/sections.hpp"

namespace fovea::robustness {
namespace {

/// Accuracy at every strength up to the greatest, between two limits, since each image has only a bracket.
struct Curve {
    std::vector<double> strength;
    std::vector<double> most;  ///< images that no strength up to here was seen to break
    std::vector<double> least; ///< images whose bracket starts here or above
};

Curve curve_of(const std::vector<double>& lows, const std::vector<double>& highs, double greatest, std::size_t images) {
    Curve curve;
    curve.strength = {0, greatest};
    curve.strength.insert(curve.strength.end(), lows.begin(), lows.end());
    curve.strength.insert(curve.strength.end(), highs.begin(), highs.end());
    std::ranges::sort(curve.strength);
    curve.strength.erase(std::ranges::unique(curve.strength).begin(), curve.strength.end());
    for (const double strength : curve.strength) {
        const auto broken = std::ranges::upper_bound(highs, strength) - highs.begin();
        const auto maybe_broken = std::ranges::lower_bound(lows, strength) - lows.begin();
        curve.most.push_back(static_cast<double>(std::ssize(lows) - broken) / static_cast<double>(images));
        curve.least.push_back(static_cast<double>(std::ssize(lows) - maybe_broken) / static_cast<double>(images));
    }
    return curve;
}

} // namespace

void add_critical(const SectionInputs& inputs, Summary& summary) {
    if (!inputs.options.critical) return;
    const Findings& findings = inputs.findings;
    blocks::Table table{.columns = {{"Perturbation"},
                                    {"Searched up to", "number"},
                                    {"Right as taken", "integer"},
                                    {"Broken by then", "integer"},
                                    {"Median critical strength", "number"},
                                    {"Further queries", "integer"}},
                        .caption = "The critical strength is the least that changes an image's answer. images.csv "
                                   "gives each image's as a bracket. "
                                   "The median is blank if half the images hold throughout."};
    std::vector<Value> plots;
    Value figures = Value::list();
    for (const std::vector<std::size_t>& cases : findings.series()) {
        const SearchCase& last = findings.cases()[cases.back()];
        if (last.strength.is_null()) continue;
        std::vector<double> lows;
        std::vector<double> highs;
        std::int64_t queries = 0;
        for (const results::Row& row : findings.rows()) {
            const Answer& eye = *row.of;
            const Bracket& bracket = eye.brackets[cases.back()];
            if (!std::isnan(bracket.low)) lows.push_back(bracket.low);
            if (!std::isnan(bracket.high)) highs.push_back(bracket.high);
            queries += bracket.queries;
        }
        std::ranges::sort(lows);
        std::ranges::sort(highs);
        const double median =
            !highs.empty() && (lows.size() - 1) / 2 < highs.size() ? highs[(lows.size() - 1) / 2] : undefined;
        const Curve curve = curve_of(lows, highs, last.strength.number(), findings.rows().size());
        const std::string name = last.perturbation + (findings.several_optimizers() ? ", " + last.optimizer : "");

        table.rows.push_back({name, last.strength, lows.size(), highs.size(), median, queries});
        plots.emplace_back(blocks::Plot{name,
                                        {"Strength"},
                                        {"Attacked accuracy", "percent", Range{0, 1}},
                                        {{"At most", "steps", curve.strength, curve.most},
                                         {"By the brackets' low ends", "guide", curve.strength, curve.least}}});
        figures.push(Value::table({{"perturbation", last.perturbation},
                                   {"optimizer", last.optimizer},
                                   {"median", median},
                                   {"queries", queries},
                                   {"strength", curve.strength},
                                   {"accuracy_high", curve.most},
                                   {"accuracy_low", curve.least}}));
    }
    summary.figures.set("critical", figures);
    if (plots.empty()) return;
    add(summary, {blocks::Heading{"Critical strength"}});
    summary.blocks.insert(summary.blocks.end(), plots.begin(), plots.end());
    add(summary, {table});
}

} // namespace fovea::robustness
