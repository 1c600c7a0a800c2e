#include "fitting.hpp"

#include "metrics/ranking.hpp"

#include <fovea/random.hpp>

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

} // namespace

calibration::Fitted fit(const Calibrator& calibrator, const Sample& sample, std::optional<double> sensitivity) {
    const std::vector<double> healthy = sample.of_class(false);
    const std::vector<double> diseased = sample.of_class(true);
    const metrics::Ranking ranking(sample.scores, sample.diseased);
    return {.type = calibrator.type(),
            .fit = calibrator.fit(healthy, diseased),
            .diseased_share = diseased_share(sample),
            .threshold = (sensitivity ? ranking.at_sensitivity(*sensitivity) : ranking.most_informed()).cut,
            .support = {metrics::quantile(healthy, 0.05), metrics::quantile(diseased, 0.95)}};
}

HeldOut apply(Host host, calibration::Fitted fitted, const Sample& sample) {
    fitted.prevalence = diseased_share(sample);
    HeldOut held{calibration::probabilities(host, fitted, sample.scores), {}};
    for (const double score : sample.scores) held.flagged.push_back(score >= fitted.threshold ? 1 : 0);
    return held;
}

HeldOut out_of_fold(Host host, const Calibrator& calibrator, const Sample& sample, std::optional<double> sensitivity,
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
        const HeldOut held = apply(host, fit(calibrator, rest, sensitivity), sample);
        for (const std::size_t i : own) {
            all.probabilities[i] = held.probabilities[i];
            all.flagged[i] = held.flagged[i];
        }
    });
    return all;
}

} // namespace fovea::calibrate
