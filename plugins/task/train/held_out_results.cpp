#include "held_out_results.hpp"

#include "numerics/metrics/agreement.hpp"
#include "numerics/metrics/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fovea::train {
namespace {

/// The mean over those that have one.
double mean_auc(const std::vector<metrics::Ranking>& rankings, metrics::Weights weights) {
    double sum = 0;
    int count = 0;
    for (const metrics::Ranking& ranking : rankings) {
        const double auc = ranking.areas(weights).auc;
        sum += std::isnan(auc) ? 0 : auc;
        count += std::isnan(auc) ? 0 : 1;
    }
    return count > 0 ? sum / count : undefined;
}

} // namespace

int predicted(const Answer& answer) {
    return static_cast<int>(std::ranges::max_element(answer) - answer.begin());
}

void HeldOutResults::add(int truth, Answer answer, const std::string& source, int patient) {
    rows_.push_back({truth, std::move(answer), source, patient});
}

std::vector<std::string> HeldOutResults::keys() const {
    if (detector_) return {"auc"};
    return {"accuracy", "f1_weighted", "mcc", "auc", "loss"};
}

std::function<std::vector<double>(metrics::Weights)> HeldOutResults::marker() const {
    std::vector<metrics::Ranking> rankings;
    for (int column = 0; column < std::ssize(rows_.front().answer); ++column) {
        std::vector<double> scores;
        std::vector<char> positive;
        for (const Row& row : rows_) {
            scores.push_back(row.answer[column]);
            positive.push_back(row.truth == (detector_ ? 1 : column) ? 1 : 0);
        }
        rankings.emplace_back(scores, positive);
    }
    std::vector<int> truth;
    std::vector<int> answers;
    for (const Row& row : rows_) {
        truth.push_back(row.truth);
        answers.push_back(predicted(row.answer));
    }
    return [this, rankings, truth, answers](metrics::Weights weights) -> std::vector<double> {
        if (detector_) return {mean_auc(rankings, weights)};
        double loss = 0;
        double images = 0;
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            loss -= metrics::weight_of(weights, i) * rows_[i].answer[truth[i]];
            images += metrics::weight_of(weights, i);
        }
        const metrics::Agreement agreed = metrics::agreement(truth, answers, weights);
        return {agreed.accuracy, agreed.f1_weighted, agreed.mcc, mean_auc(rankings, weights), loss / images};
    };
}

Value HeldOutResults::figures() const {
    if (rows_.empty()) return {};
    const auto mark = marker();
    const auto figures_of = [&](const std::optional<std::string>& source) {
        std::vector<float> weights;
        std::vector<double> of_healthy;
        for (const Row& row : rows_) {
            weights.push_back(row.source == source.value_or(row.source) ? 1 : 0);
            if (weights.back() > 0 && row.truth == 0) of_healthy.push_back(row.answer.front());
        }
        const std::vector<double> values = mark(weights);
        Value figures = Value::table();
        for (const std::string& key : keys()) figures.set(key, values[figures.size()]);
        return detector_ ? figures.set("healthy_score", metrics::quantile(of_healthy, 0.5)) : figures;
    };
    std::set<std::string> names;
    for (const Row& row : rows_) names.insert(row.source);
    Value figures = figures_of(std::nullopt);
    if (names.size() < 2) return figures;
    Value sources = Value::table();
    for (const std::string& name : names) sources.append(name, figures_of(name));
    return figures.set("sources", sources);
}

metrics::Estimates HeldOutResults::estimates(const std::string& name, std::uint64_t seed) const {
    metrics::Estimates estimates{name, rows_.size()};
    std::vector<int> patients(rows_.size());
    std::ranges::transform(rows_, patients.begin(), &Row::patient);
    if (!rows_.empty()) estimates.resample(keys(), patients, seed, marker());
    return estimates;
}

blocks::Matrix HeldOutResults::confusion(const std::string& title, const std::vector<std::string>& classes) const {
    std::vector counts(classes.size(), std::vector<double>(classes.size()));
    for (const Row& row : rows_) ++counts[row.truth][predicted(row.answer)];
    return {title, "Label", "Answer", classes, classes, counts};
}

} // namespace fovea::train
