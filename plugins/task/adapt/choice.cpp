#include "choice.hpp"

#include <numeric>

namespace fovea::adapt {
namespace {

/// Places among the labelled photographs.
using Places = std::vector<std::size_t>;

struct Fold {
    Places learn;
    Places held_out;
};

/// Ten at most. The diseased patients are dealt out first, so that each fold has its share.
std::vector<Fold> folds_of(const Places& places, const std::vector<int>& patients, const Examples& examples) {
    constexpr std::size_t most = 10;
    std::map<int, std::size_t> fold_of;
    for (const bool diseased : {true, false})
        for (const std::size_t place : places)
            if (examples[place].diseased == diseased) fold_of.try_emplace(patients[place], fold_of.size() % most);
    std::vector<Fold> folds(std::min(most, fold_of.size()));
    for (std::size_t i = 0; i < folds.size(); ++i)
        for (const std::size_t place : places)
            (fold_of[patients[place]] == i ? folds[i].held_out : folds[i].learn).push_back(place);
    return folds;
}

template <class T> std::vector<T> at(const std::vector<T>& all, const Places& places) {
    std::vector<T> chosen;
    chosen.reserve(places.size());
    for (const std::size_t place : places) chosen.push_back(all[place]);
    return chosen;
}

void score_fold(const Candidate& candidate, const Fold& fold, Numbers& scores) {
    const Head head = candidate.fit(at(candidate.examples, fold.learn));
    for (const std::size_t place : fold.held_out) scores[place] = head(candidate.examples[place].inputs);
}

/// How many more soft hits `a` has than `b`, in standard errors.
double lead_of(const Numbers& a, const Numbers& b, const Numbers& weights, const std::vector<int>& patients) {
    std::map<int, double> by_patient;
    for (std::size_t i = 0; i < a.size(); ++i) by_patient[patients[i]] += weights[i] * (a[i] - b[i]);
    double sum = 0;
    double squares = 1e-12;
    for (const auto& [patient, gain] : by_patient) {
        sum += gain;
        squares += gain * gain;
    }
    return sum / std::sqrt(squares);
}

Choice choose_on(const Places& places, const std::vector<Candidate>& candidates, const std::vector<int>& patients) {
    const Examples& examples = candidates.front().examples;
    std::vector<bool> diseased;
    diseased.reserve(places.size());
    for (const std::size_t place : places) diseased.push_back(examples[place].diseased);
    const Numbers weights = balancing_weights(diseased);
    const std::vector<int> own_patients = at(patients, places);
    const std::vector<Fold> folds = folds_of(places, patients, examples);

    Choice choice;
    Numbers best;
    for (const Candidate& candidate : candidates) {
        Numbers scores(examples.size());
        for (const Fold& fold : folds) score_fold(candidate, fold, scores);
        Numbers hits = soft_hits(at(scores, places), diseased);
        // Labels from which nothing can be learned must not cost a model its head.
        constexpr double beyond_chance = 2;
        if (best.empty() || (lead_of(hits, best, weights, own_patients) > candidate.doubt &&
                             lead_of(hits, Numbers(hits.size(), 0.5), weights, own_patients) > beyond_chance)) {
            choice.kept = choice.trials.size();
            best = std::move(hits);
        }
        choice.trials.push_back({candidate.name, std::move(scores)});
    }
    return choice;
}

} // namespace

Choice choose(const std::vector<Candidate>& candidates, const std::vector<int>& patients) {
    Places all(patients.size());
    std::iota(all.begin(), all.end(), 0);
    Choice choice = choose_on(all, candidates, patients);
    choice.honest.resize(all.size());
    for (const Fold& fold : folds_of(all, patients, candidates.front().examples))
        score_fold(candidates[choose_on(fold.learn, candidates, patients).kept], fold, choice.honest);
    return choice;
}

// That of a linear discriminant: the distance between the two means, over their common variance.
double log_odds_scale(const Numbers& scores, const Examples& examples) {
    std::array<double, 2> counts{};
    std::array<double, 2> means{};
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::size_t side = examples[i].diseased ? 1 : 0;
        means.at(side) += (scores[i] - means.at(side)) / ++counts.at(side);
    }
    double variance = 0;
    for (std::size_t i = 0; i < scores.size(); ++i)
        variance +=
            std::pow(scores[i] - means.at(examples[i].diseased ? 1 : 0), 2) / static_cast<double>(scores.size());
    const double distance = means[1] - means[0];
    return distance > 0 ? distance / (variance + 0.01 * distance * distance) : 1;
}

} // namespace fovea::adapt
