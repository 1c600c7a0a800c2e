#include "plots.hpp"

#include "numerics/metrics/bootstrap.hpp"
#include "numerics/metrics/wording.hpp"

#include <algorithm>

namespace fovea::calibrate {
namespace {

using namespace blocks;

/// The centres of `count` equal bins.
std::vector<double> centres(const Range& range, std::size_t count) {
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = std::lerp(range.low, range.high, (i + 0.5) / count);
    return values;
}

Range span_of(const Sample& sample) {
    return {std::ranges::min(sample.scores), std::ranges::max(sample.scores)};
}

/// Leaves out a few far scores, which would squeeze all the others into one bar.
Range bulk_of(const Sample& sample) {
    const Range all = span_of(sample);
    Range bulk{undefined, undefined};
    for (const bool diseased : {false, true})
        bulk = {std::fmin(bulk.low, metrics::quantile(sample.of_class(diseased), 0.02)),
                std::fmax(bulk.high, metrics::quantile(sample.of_class(diseased), 0.98))};
    const double margin = (bulk.high - bulk.low) / 4;
    return margin > 0 ? Range{std::max(all.low, bulk.low - margin), std::min(all.high, bulk.high + margin)} : all;
}

Series histogram(const std::string& name, const Sample& sample, bool diseased, const Range& range) {
    const auto bins = std::clamp<std::size_t>(std::lround(2.5 * std::cbrt(sample.size())), 8, 30);
    const double width = (range.high - range.low) / bins;
    const std::vector<double> scores = sample.of_class(diseased);
    Series series{name, "bars", centres(range, bins), std::vector<double>(bins)};
    for (const double score : scores) {
        if (score < range.low || score > range.high) continue;
        series.y[std::min(static_cast<std::size_t>((score - range.low) / width), bins - 1)] +=
            1 / (width * scores.size());
    }
    return series;
}

const char* score_label(const calibration::Fitted& fitted) {
    return fitted.of_classifier ? "Score (the model's log odds of disease)" : "Score";
}

Series threshold_line(const calibration::Fitted& fitted, double top) {
    return {"threshold", "guide", {fitted.threshold, fitted.threshold}, {0, top}};
}

} // namespace

Series curve_of(Host host, const calibration::Fitted& fitted, const Sample& sample) {
    const std::vector<double> scores = centres(span_of(sample), 400);
    return {"", "line", scores, calibration::probabilities(host, fitted, scores)};
}

Plot score_plot(Host host, const calibration::Fitted& fitted, const Sample& sample) {
    const Range range = bulk_of(sample);
    Plot plot{"The scores",
              {score_label(fitted)},
              {"Density"},
              {histogram("healthy", sample, false, range), histogram("diseased", sample, true, range)}};
    const double top = std::max(std::ranges::max(plot.series[0].y), std::ranges::max(plot.series[1].y));
    const std::vector<double> scores = centres(range, 400);
    const auto densities = Calibrator(host, Value::table({{"type", fitted.type}})).densities(fitted.fit, scores);
    if (!densities.empty()) {
        for (const auto side : {&Densities::healthy, &Densities::diseased}) {
            Series& line = plot.series.emplace_back(Series{"", "line", scores});
            // A density may rise without limit, and would flatten everything else.
            for (const Densities& each : densities) line.y.push_back(each.*side > 2 * top ? undefined : each.*side);
        }
        plot.caption = "Each line is a fitted distribution, and should follow its bars. ";
    }
    const auto beyond =
        std::ranges::count_if(sample.scores, [&](double score) { return score < range.low || score > range.high; });
    if (beyond > 0) plot.caption += fmt::format("Far scores not shown: {}.", beyond);
    plot.series.push_back(threshold_line(fitted, top));
    return plot;
}

Plot curve_plot(const Series& curve, const calibration::Fitted& fitted) {
    return {
        .title = "From score to probability",
        .x = {score_label(fitted)},
        .y = {"Probability of disease", "percent", Range{0, 1}},
        .series = {curve, threshold_line(fitted, 1)},
        .caption = fmt::format(
            "Where {} of eyes are diseased. Below a score of {:.4g} and above {:.4g} the curve rests on few scores.",
            metrics::percent(fitted.prevalence.value_or(fitted.diseased_share)), fitted.support.low,
            fitted.support.high)};
}

} // namespace fovea::calibrate
