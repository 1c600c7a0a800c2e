#include "fitting.hpp"

#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/ranking.hpp"

#include <fovea/random.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::calibrate {
namespace {

constexpr std::size_t folds = 10;

std::map<int, std::size_t> fold_of_each_group(const Sample& sample, std::uint64_t seed) {
    std::map<int, int> diseased;
    for (std::size_t i = 0; i < sample.size(); ++i) diseased[sample.groups[i]] += sample.diseased[i];
    std::vector<std::pair<int, int>> order(diseased.begin(), diseased.end());
    Random(seed).shuffle(order);
    std::ranges::stable_sort(order, {}, &std::pair<int, int>::second);
    std::map<int, std::size_t> fold_of;
    for (std::size_t i = 0; i < order.size(); ++i) fold_of[order[i].first] = i % folds;
    return fold_of;
}

double diseased_share(const Sample& sample) {
    return static_cast<double>(std::ranges::count(sample.diseased, 1)) / static_cast<double>(sample.size());
}

/// How many independent eyes the diseased ones are worth at least.
double diseased_patients(const Sample& sample) {
    std::vector<int> groups;
    for (std::size_t i = 0; i < sample.size(); ++i)
        if (sample.diseased[i] != 0) groups.push_back(sample.groups[i]);
    return metrics::effective_size(groups);
}

double threshold_for(const Sample& sample, const Target& target) {
    const metrics::Ranking ranking(sample.scores, sample.diseased);
    if (!target.sensitivity) return ranking.most_informed().cut;
    if (!target.confidence) return ranking.at_sensitivity(*target.sensitivity).cut;
    const std::vector<metrics::OperatingPoint> points = ranking.operating_points();
    const auto first = std::ranges::partition_point(points, [&](const metrics::OperatingPoint& point) {
        return assured_sensitivity(sample, point.sensitivity, *target.confidence) < *target.sensitivity;
    });
    return (first != points.end() ? *first : ranking.at_sensitivity(1)).cut;
}

} // namespace

double assured_sensitivity(const Sample& sample, double share, double confidence) {
    const double size = diseased_patients(sample);
    return 1 - metrics::clopper_pearson_upper((1 - share) * size, size, 1 - confidence);
}

void refuse_unreachable(const Sample& sample, const Target& target, const std::string& origin) {
    if (!target.confidence || assured_sensitivity(sample, 1, *target.confidence) >= *target.sensitivity) return;
    throw InputError(
        fmt::format("no threshold is sure to find {:g}% of the diseased with {:g}% confidence: that takes {} "
                    "diseased patients, and those of {} count as {:.0f}\nadd patients, or lower "
                    "task.sensitivity or task.confidence",
                    100 * *target.sensitivity, 100 * *target.confidence,
                    std::ceil(std::log(1 - *target.confidence) / std::log(*target.sensitivity)), origin,
                    std::floor(diseased_patients(sample))));
}

calibration::Fitted fit(const Calibrator& calibrator, const Sample& sample, const Target& target) {
    const std::vector<double> healthy = sample.of_class(false);
    const std::vector<double> diseased = sample.of_class(true);
    const Value made = calibrator.fit(healthy, diseased);
    return {.type = calibrator.type(),
            .fit = made,
            .diseased_share = diseased_share(sample),
            .threshold = threshold_for(sample, target),
            .support = {metrics::quantile(healthy, 0.05), metrics::quantile(diseased, 0.95)},
            .options = calibration::options_beside(made, calibrator),
            .plugin = calibrator};
}

HeldOut apply(Host host, calibration::Fitted fitted, const Sample& sample) {
    fitted.prevalence = diseased_share(sample);
    HeldOut held{calibration::probabilities(host, fitted, sample.scores), {}};
    for (const double score : sample.scores) held.flagged.push_back(score >= fitted.threshold ? 1 : 0);
    return held;
}

HeldOut out_of_fold(Host host, const Calibrator& calibrator, const Sample& sample, const Target& target,
                    std::uint64_t seed) {
    const std::map<int, std::size_t> fold_of = fold_of_each_group(sample, seed);
    HeldOut all{std::vector<double>(sample.size()), std::vector<char>(sample.size())};
    host.parallel_for(std::min(folds, fold_of.size()), [&](std::size_t fold) {
        Sample rest;
        std::vector<std::size_t> own;
        for (std::size_t i = 0; i < sample.size(); ++i) {
            if (fold_of.at(sample.groups[i]) == fold) own.push_back(i);
            else rest.add(sample.scores[i], sample.diseased[i] != 0, sample.groups[i]);
        }
        const HeldOut held = apply(host, fit(calibrator, rest, target), sample);
        for (const std::size_t i : own) {
            all.probabilities[i] = held.probabilities[i];
            all.flagged[i] = held.flagged[i];
        }
    });
    return all;
}

} // namespace fovea::calibrate
