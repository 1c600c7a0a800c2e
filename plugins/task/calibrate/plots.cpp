#include "plots.hpp"

#include "metrics/wording.hpp"

#include <algorithm>

namespace fovea::calibrate {
namespace {

using namespace blocks;

/// The centres of `count` equal bins that span the sample.
std::vector<double> centres(const Sample& sample, std::size_t count) {
    const auto [least, greatest] = std::ranges::minmax(sample.scores);
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = std::lerp(least, greatest, (i + 0.5) / count);
    return values;
}

Series histogram(const std::string& name, const Sample& sample, bool diseased) {
    const auto bins = std::clamp<std::size_t>(std::lround(2.5 * std::cbrt(sample.size())), 8, 30);
    const auto [least, greatest] = std::ranges::minmax(sample.scores);
    const double width = (greatest - least) / bins;
    const std::vector<double> scores = sample.of_class(diseased);
    Series series{name, "bars", centres(sample, bins), std::vector<double>(bins)};
    for (const double score : scores)
        series.y[std::min(static_cast<std::size_t>((score - least) / width), bins - 1)] += 1 / (width * scores.size());
    return series;
}

Series threshold_line(const calibration::Fitted& fitted, double top) {
    return {"threshold", "guide", {fitted.threshold, fitted.threshold}, {0, top}};
}

} // namespace

Series curve_of(Host host, const calibration::Fitted& fitted, const Sample& sample) {
    const std::vector<double> scores = centres(sample, 400);
    return {"", "line", scores, calibration::probabilities(host, fitted, scores)};
}

Plot score_plot(Host host, const calibration::Fitted& fitted, const Sample& sample) {
    Plot plot{"The scores",
              {"Score"},
              {"Density"},
              {histogram("healthy", sample, false), histogram("diseased", sample, true)}};
    const double top = std::max(std::ranges::max(plot.series[0].y), std::ranges::max(plot.series[1].y));
    const std::vector<double> scores = centres(sample, 400);
    const auto densities = Calibrator(host, Value::table({{"type", fitted.type}})).densities(fitted.fit, scores);
    if (!densities.empty()) {
        for (const auto side : {&Densities::healthy, &Densities::diseased}) {
            Series& line = plot.series.emplace_back(Series{"", "line", scores});
            // A density may rise without limit, and would flatten everything else.
            for (const Densities& each : densities) line.y.push_back(each.*side > 2 * top ? undefined : each.*side);
        }
        plot.caption = "Each line is a fitted distribution, and should follow its bars.";
    }
    plot.series.push_back(threshold_line(fitted, top));
    return plot;
}

Plot curve_plot(const Series& curve, const calibration::Fitted& fitted) {
    return {
        .title = "From score to probability",
        .x = {"Score"},
        .y = {"Probability of disease", "percent", Range{0, 1}},
        .series = {curve, threshold_line(fitted, 1)},
        .caption = fmt::format(
            "Where {} of eyes are diseased. Below a score of {:.4g} and above {:.4g} the curve rests on few scores.",
            metrics::percent(fitted.prevalence.value_or(fitted.diseased_share)), fitted.support.low,
            fitted.support.high)};
}

} // namespace fovea::calibrate
