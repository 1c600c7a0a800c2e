#include "variants/scores.hpp"

#include "variants/training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace fovea::compare {
namespace {

void adjust(std::span<FoldTest> tests, metrics::TTest FoldTest::* test, double FoldTest::* adjusted) {
    std::vector<double> p(tests.size());
    std::ranges::transform(tests, p.begin(), [&](const FoldTest& each) { return (each.*test).p; });
    p = metrics::holm(p);
    for (std::size_t i = 0; i < p.size(); ++i) tests[i].*adjusted = p[i];
}

} // namespace

Scores::Scores(Run run, const std::vector<std::string>& variants) : folds_(variants.size()) {
    std::map<int, Value> first_of_fold;
    std::set<std::string> keys;
    double tested = 0;
    double trained = 0;
    run.each(fold_prefix, [&](const Value& record) {
        const int fold = record["fold"].as<int>();
        const Value& first = first_of_fold.try_emplace(fold, record).first->second;
        if (first["hash"] != record["hash"])
            throw InputError(fmt::format("the variants \"{}\" and \"{}\" met different images in fold {}, so they "
                                         "cannot be paired\nthe data has changed; start again with --fresh",
                                         first["variant"].text(), record["variant"].text(), fold));
        folds_.at(std::ranges::find(variants, record["variant"].text()) - variants.begin())[fold] = record;
        for (const std::string& key : record.keys())
            if (record.has(key)) keys.insert(key);
        tested += record["images"].number();
        trained += record["train_part"].number();
        ++finished_;
    });
    if (finished_ > 0) test_to_train_ = tested / trained;
    for (const results::Keys& listed : {main_figures(), results::usual_keys()})
        for (const std::string& key : listed)
            if (keys.erase(key) > 0) figures_.push_back(results::NamedFigure(key).figure);
}

metrics::TTest Scores::mean(std::size_t variant, const results::Figure& figure) const {
    std::vector<double> values;
    for (const auto& [fold, record] : folds_[variant])
        if (record.has(figure.key)) values.push_back(record[figure.key].number());
    metrics::TTest test = metrics::t_test(values, test_to_train_);
    if (figure.range && !std::isnan(test.mean.low))
        test.mean = {test.mean.value, std::max(test.mean.low, figure.range->low),
                     std::min(test.mean.high, figure.range->high)};
    return test;
}

std::vector<FoldTest> Scores::tests(const std::vector<std::pair<std::size_t, std::size_t>>& pairs) const {
    std::vector<FoldTest> tests;
    for (const results::Figure* figure : figures_) {
        for (const auto& [baseline, variant] : pairs) {
            std::vector<double> differences;
            for (const auto& [fold, record] : folds_[variant]) {
                const auto other = folds_[baseline].find(fold);
                if (other != folds_[baseline].end() && record.has(figure->key) && other->second.has(figure->key))
                    differences.push_back(record[figure->key].number() - other->second[figure->key].number());
            }
            tests.push_back({baseline, variant, figure, differences.size(), metrics::t_test(differences),
                             metrics::t_test(differences, test_to_train_)});
        }
        adjust(std::span(tests).last(pairs.size()), &FoldTest::plain, &FoldTest::plain_holm);
        adjust(std::span(tests).last(pairs.size()), &FoldTest::corrected, &FoldTest::corrected_holm);
    }
    return tests;
}

} // namespace fovea::compare
