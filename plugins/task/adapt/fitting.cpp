#include "fitting.hpp"

#include "numerics/metrics/bootstrap.hpp"

#include <Eigen/Cholesky>

#include <numeric>

namespace fovea::adapt {
namespace {

std::vector<bool> labels_in(const Examples& examples) {
    std::vector<bool> diseased;
    diseased.reserve(examples.size());
    for (const Example& example : examples) diseased.push_back(example.diseased);
    return diseased;
}

} // namespace

Numbers soft_hits(const Numbers& scores, const std::vector<bool>& diseased) {
    const double mean = metrics::mean(scores);
    double squares = 1e-300;
    for (const double score : scores) squares += (score - mean) * (score - mean);
    const double width = 0.3 * std::sqrt(squares / static_cast<double>(scores.size()));
    Numbers hits(scores.size());
    for (std::size_t i = 0; i < hits.size(); ++i)
        hits[i] = 1 / (1 + std::exp((diseased[i] ? -scores[i] : scores[i]) / width));
    return hits;
}

Numbers balancing_weights(const std::vector<bool>& diseased) {
    const auto ill = static_cast<double>(std::ranges::count(diseased, true));
    Numbers weights(diseased.size());
    for (std::size_t i = 0; i < weights.size(); ++i)
        weights[i] = 0.5 / (diseased[i] ? ill : static_cast<double>(weights.size()) - ill);
    return weights;
}

Head fit_threshold(Head head, const Examples& examples) {
    const std::vector<bool> diseased = labels_in(examples);
    const Numbers weights = balancing_weights(diseased);
    Numbers scores(examples.size());
    std::ranges::transform(examples, scores.begin(), head, &Example::inputs);
    const auto merit = [&](double cut) {
        Numbers moved = scores;
        for (double& score : moved) score -= cut;
        return metrics::mean(soft_hits(moved, diseased), std::vector<float>(weights.begin(), weights.end()));
    };
    constexpr int steps = 64;
    Numbers cuts(steps + 1);
    for (int i = 0; i <= steps; ++i) cuts[i] = metrics::quantile(scores, 1.0 * i / steps);
    head.offset -= std::ranges::max(cuts, {}, merit);
    return head;
}

Head fit_ridge(Head head, const std::vector<int>& channels, const Examples& examples) {
    using Eigen::MatrixXd;
    using Eigen::VectorXd;
    const auto count = std::ssize(examples);
    const auto width = std::ssize(examples.front().inputs);
    MatrixXd inputs(count, width);
    VectorXd targets(count);
    for (Eigen::Index i = 0; i < count; ++i) {
        inputs.row(i) = VectorXd::Map(examples[i].inputs.data(), width);
        targets[i] = examples[i].diseased ? 1 : -1;
    }
    const Numbers balance = balancing_weights(labels_in(examples));
    const VectorXd weights = VectorXd::Map(balance.data(), count);
    const VectorXd mean = inputs.transpose() * weights;
    inputs = weights.cwiseSqrt().asDiagonal() * (inputs.rowwise() - mean.transpose());
    targets = targets.cwiseProduct(weights.cwiseSqrt());

    // The inputs get a variance of 1 in all, and the penalty is worth one example.
    VectorXd scale(width);
    for (Eigen::Index first = 0; const int each : channels) {
        scale.segment(first, each)
            .setConstant(1 / std::sqrt(inputs.middleCols(first, each).squaredNorm() * std::ssize(channels) + 1e-30));
        first += each;
    }
    inputs = inputs * scale.asDiagonal();
    const bool few = count < width;
    MatrixXd products = few ? MatrixXd(inputs * inputs.transpose()) : MatrixXd(inputs.transpose() * inputs);
    products.diagonal().array() += 1.0 / static_cast<double>(count);
    const VectorXd solved = products.llt().solve(few ? targets : VectorXd(inputs.transpose() * targets));
    const VectorXd slopes = scale.cwiseProduct(few ? VectorXd(inputs.transpose() * solved) : solved);
    head.weights.assign(slopes.begin(), slopes.end());
    head.offset = -slopes.dot(mean);
    return head;
}

} // namespace fovea::adapt
