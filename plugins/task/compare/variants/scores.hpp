#pragma once

#include "numerics/metrics/paired.hpp"
#include "tasks/results/figure.hpp"

#include <fovea/run.hpp>

namespace fovea::compare {

inline results::Keys main_figures() {
    return {"accuracy", "f1_weighted", "mcc", "auc"};
}

/// Two variants on one figure, over the folds that both have finished.
struct FoldTest {
    std::size_t baseline = 0;
    std::size_t variant = 0;
    const results::Figure* figure = nullptr;
    std::size_t folds = 0;
    metrics::TTest plain = {};
    metrics::TTest corrected = {};
    double plain_holm = undefined;
    double corrected_holm = undefined;
};

/// The figures of each variant's folds, read back from the records.
class Scores {
public:
    /// Throws an InputError if two variants met different images in a fold.
    Scores(Run run, const std::vector<std::string>& variants);

    /// The record of each finished fold.
    const std::map<int, Value>& folds(std::size_t variant) const { return folds_[variant]; }
    std::size_t finished() const { return finished_; }
    /// The main ones that some fold has, and then the other usual ones.
    const std::vector<const results::Figure*>& figures() const { return figures_; }
    /// The size of the test parts over that of the train parts.
    double test_to_train() const { return test_to_train_; }

    /// Over the folds in which the figure is defined. Its interval allows for their overlap.
    metrics::TTest mean(std::size_t variant, const results::Figure& figure) const;
    /// Figure by figure. Holm's adjustment runs over the pairs of each.
    std::vector<FoldTest> tests(const std::vector<std::pair<std::size_t, std::size_t>>& pairs) const;

private:
    std::vector<std::map<int, Value>> folds_;
    std::size_t finished_ = 0;
    std::vector<const results::Figure*> figures_;
    double test_to_train_ = 0;
};

} // namespace fovea::compare
