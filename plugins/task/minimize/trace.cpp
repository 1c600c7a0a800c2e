#include "trace.hpp"

#include "io/csv_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace fovea::minimize {
namespace {

/// More marks than this would only blacken a plot, and swell the report.
constexpr std::size_t most_drawn = 5000;

std::vector<double> best_so_far(const Trace& trace) {
    std::vector<double> best(trace.values.size());
    std::partial_sum(trace.values.begin(), trace.values.end(), best.begin(),
                     [](double a, double b) { return std::min(a, b); });
    return best;
}

/// A figure against queries, with a point only where it changes, and at the end.
blocks::Series steps(const std::string& name, const std::vector<double>& figures) {
    blocks::Series series{name, "steps"};
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const bool changes = series.y.empty() || figures[i] != series.y.back();
        if (std::isnan(figures[i]) || (!changes && i + 1 < figures.size())) continue;
        series.x.push_back(static_cast<double>(i + 1));
        series.y.push_back(figures[i]);
    }
    return series;
}

blocks::Plot progress_plot(const Trace& trace, const Function& function) {
    const auto queries = static_cast<double>(trace.values.size());
    blocks::Plot plot{"Best value against queries", {"Queries", "integer", {}, true}, {"Value"}};
    plot.series = {steps("best value", best_so_far(trace)),
                   {"true minimum", "guide", {1, queries}, {function.minimum, function.minimum}}};
    if (const auto bound = steps("estimated lower bound", trace.bounds); !bound.x.empty()) plot.series.push_back(bound);
    // The first bounds can lie so low that they would flatten everything else.
    const double first = trace.values.front();
    const double floor = std::fmin(2 * function.minimum - first, trace.bounds.back());
    if (floor < first && std::ranges::any_of(trace.bounds, [&](double bound) { return bound < floor; })) {
        plot.y.range = Range{floor, first};
        plot.caption = "Some early bounds lie below the plot.";
    }
    return plot;
}

blocks::Series curve(const Function& function) {
    constexpr int segments = 500;
    blocks::Series series{function.name};
    for (int i = 0; i <= segments; ++i) {
        const std::vector point{static_cast<double>(i) / segments};
        series.x.push_back(function.place(point)[0]);
        series.y.push_back(function(point));
    }
    return series;
}

/// The samples on the function's curve in one dimension, and in its box in two.
blocks::Plot samples_plot(const Trace& trace, const Function& function) {
    const bool line = function.box.size() == 1;
    blocks::Plot plot{trace.cells.empty() ? "Samples" : "Samples and cells", {"x", "number", function.box[0]}};
    if (line) plot.series = {curve(function)};
    const Range height =
        line ? Range{std::ranges::min(plot.series[0].y), std::ranges::max(plot.series[0].y)} : function.box[1];
    plot.y = line ? blocks::Axis{"Value"} : blocks::Axis{"y", "number", height};

    blocks::Series samples{"samples", "points"};
    for (std::size_t i = 0; i < std::min(trace.points.size(), most_drawn); ++i) {
        const std::vector<double> x = function.place(trace.points[i]);
        samples.x.push_back(x[0]);
        samples.y.push_back(line ? trace.values[i] : x[1]);
    }
    plot.series.push_back(samples);
    for (const Region& cell : std::span(trace.cells).first(std::min(trace.cells.size(), most_drawn))) {
        const std::vector<double> low = function.place(cell.low);
        const std::vector<double> high = function.place(cell.high);
        plot.rectangles.push_back({low[0], line ? height.low : low[1], high[0], line ? height.high : high[1]});
    }
    if (trace.points.size() > most_drawn) plot.caption = fmt::format("Only the first {} are drawn.", most_drawn);
    return plot;
}

std::string finding(const Trace& trace, const Function& function, double best) {
    std::string text = fmt::format(R"(In {} queries, the optimizer "{}" reached {:.6g}; the true minimum is {:.6g}.)",
                                   trace.values.size(), trace.optimizer, best, function.minimum);
    const double bound = trace.bounds.back();
    if (std::isnan(bound)) return text + " It gave no lower bound.";
    const bool holds = bound <= function.minimum || function.solved_by(bound);
    return text + fmt::format(" Its estimated lower bound of {:.6g} {}.", bound, holds ? "holds" : "is too high");
}

} // namespace

std::string Trace::csv() const {
    files::CsvWriter csv({"query", "value", "best", "lower_bound"});
    const std::vector<double> best = best_so_far(*this);
    for (std::size_t i = 0; i < values.size(); ++i) csv.row({i + 1, values[i], best[i], bounds[i]});
    return csv.text();
}

Summary Trace::summary(const Function& function) const {
    const auto best = std::ranges::min_element(values);
    const auto solved = std::ranges::find_if(values, [&](double value) { return function.solved_by(value); });
    const Value queries_to_minimum = solved == values.end() ? Value() : Value(solved - values.begin() + 1);

    Summary summary{fmt::format("Minimizing {} with {}", function.name, optimizer)};
    summary.figures = Value::table({{"function", function.name},
                                    {"optimizer", optimizer},
                                    {"queries", values.size()},
                                    {"best", *best},
                                    {"best_point", function.place(points[best - values.begin()])},
                                    {"minimum", function.minimum},
                                    {"lower_bound", bounds.back()}})
                          .set("queries_to_minimum", queries_to_minimum);
    summary.table.columns = {{"function"},
                             {"optimizer"},
                             {"queries", "integer"},
                             {"best", "number"},
                             {"true minimum", "number"},
                             {"estimated bound", "number"},
                             {"queries to minimum", "integer", "Until the first value within 0.01% of the minimum"}};
    summary.table.rows = {
        {function.name, optimizer, values.size(), *best, function.minimum, bounds.back(), queries_to_minimum}};
    summary.blocks = {blocks::Text{finding(*this, function, *best), "finding"}, progress_plot(*this, function)};
    if (function.box.size() <= 2) summary.blocks.emplace_back(samples_plot(*this, function));
    summary.blocks.emplace_back(summary.table);
    return summary;
}

} // namespace fovea::minimize
