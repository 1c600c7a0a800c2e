#include "figures.hpp"

#include "numerics/metrics/agreement.hpp"
#include "numerics/metrics/intervals.hpp"
#include "numerics/metrics/reliability.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fovea::evaluate {
namespace {

using metrics::Ranking;
using metrics::Weights;

/// Measures one set of cases. Every bootstrap sees the same resamples.
class FigureMeasurer {
public:
    FigureMeasurer(const LabelledAnswers& cases, std::uint64_t seed)
        : cases_(&cases), groups_(column<int>(cases, &LabelledAnswer::group)), seed_(seed) {}

    template <class Among, class Hit> blocks::Estimate share(const Among& among, const Hit& hit) const {
        std::vector<char> hits;
        std::vector<int> groups;
        for (const LabelledAnswer& each : *cases_) {
            if (!std::invoke(among, each)) continue;
            hits.push_back(std::invoke(hit, each) ? 1 : 0);
            groups.push_back(each.group);
        }
        return metrics::share(hits, groups, seed_);
    }

    /// `measure` gives a figure for each of `keys`.
    void resample(Estimates& into, const std::vector<std::string>& keys,
                  const std::function<std::vector<double>(Weights)>& measure) const {
        into.resample(keys, groups_, seed_, measure);
    }

    /// The mean areas over those of `rankings` that have any.
    void areas(Estimates& into, const std::string& prefix, std::span<const Ranking> rankings) const {
        resample(into, {prefix + "auc", prefix + "average_precision"}, [&](Weights weights) {
            Ranking::Areas sum{0, 0};
            double count = 0;
            for (const Ranking& ranking : rankings) {
                const Ranking::Areas areas = ranking.areas(weights);
                if (std::isnan(areas.auc)) continue;
                sum = {sum.auc + areas.auc, sum.average_precision + areas.average_precision};
                ++count;
            }
            return count > 0 ? std::vector{sum.auc / count, sum.average_precision / count} : std::vector(2, undefined);
        });
    }

private:
    const LabelledAnswers* cases_;
    std::vector<int> groups_;
    std::uint64_t seed_;
};

bool any(const LabelledAnswer& /*each*/) {
    return true;
}

std::vector<int> shown_answers(const LabelledAnswers& cases, std::size_t count) {
    std::set<int> shown;
    for (int answer = 0; count <= 12 && std::cmp_less(answer, count); ++answer) shown.insert(answer);
    for (const LabelledAnswer& each : cases) shown.insert({each.truth, each.answer});
    return {shown.begin(), shown.end()};
}

void add_agreement(Estimates& into, const LabelledAnswers& cases, const FigureMeasurer& meter,
                   const std::vector<int>& grades) {
    into.figures.emplace_back("accuracy",
                              meter.share(any, [](const LabelledAnswer& each) { return each.answer == each.truth; }));
    const auto graded = [&](int answer) { return grades.empty() ? answer : grades[answer]; };
    const auto truth = column<int>(cases, [&](const LabelledAnswer& each) { return graded(each.truth); });
    const auto answers = column<int>(cases, [&](const LabelledAnswer& each) { return graded(each.answer); });
    meter.resample(into, {"f1_weighted", "f1_macro", "mcc", "kappa_quadratic"}, [&](Weights weights) {
        const metrics::Agreement found = metrics::agreement(truth, answers, weights);
        return std::vector{found.f1_weighted, found.f1_macro, found.mcc, grades.empty() ? undefined : found.kappa};
    });
}

Estimates of_class(const LabelledAnswers& cases, const FigureMeasurer& meter, const std::string& name, int answer,
                   const Ranking& ranking) {
    const auto is = [&](const LabelledAnswer& each) { return each.truth == answer; };
    const auto called = [&](const LabelledAnswer& each) { return each.answer == answer; };
    Estimates estimates{name,
                        static_cast<std::size_t>(std::ranges::count_if(cases, is)),
                        {{"sensitivity", meter.share(is, called)},
                         {"specificity", meter.share(std::not_fn(is), std::not_fn(called))},
                         {"precision", meter.share(called, is)}}};
    meter.areas(estimates, "", {&ranking, 1});
    return estimates;
}

Estimates of_label(const std::string& name, const LabelledAnswers& cases, bool decides, std::uint64_t seed) {
    const FigureMeasurer meter(cases, seed);
    Estimates estimates{name, cases.size()};
    if (decides) estimates.figures.emplace_back("called_diseased", meter.share(any, &LabelledAnswer::flagged));
    for (const auto& [key, member] : {std::pair{"mean_probability", &LabelledAnswer::disease_probability},
                                      {"mean_score", &LabelledAnswer::score}}) {
        const auto values = column<double>(cases, member);
        if (std::isnan(values.front())) continue;
        meter.resample(estimates, {key}, [&](Weights weights) {
            double sum = 0;
            double total = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                sum += metrics::weight_of(weights, i) * values[i];
                total += metrics::weight_of(weights, i);
            }
            return std::vector{sum / total};
        });
    }
    return estimates;
}

Value by_name(const std::vector<Estimates>& all) {
    Value table;
    for (const Estimates& each : all) table.append(each.name, each);
    return table;
}

} // namespace

Forecasts::Forecasts(const LabelledAnswers& cases, const Evaluation& question)
    : of_disease(question.decision.knows_health() && question.decision.answers().size() == 2) {
    for (const LabelledAnswer& each : cases) {
        if (each.probabilities.empty()) continue;
        const auto likeliest = std::ranges::max_element(each.probabilities);
        const bool right = likeliest - each.probabilities.begin() == each.truth;
        probabilities.push_back(of_disease ? each.disease_probability : *likeliest);
        happened.push_back(static_cast<char>(of_disease ? each.diseased : right));
    }
}

Ranking ranking_of_answer(const LabelledAnswers& cases, int answer) {
    return {column<double>(cases, [&](const LabelledAnswer& each) { return each.support[answer]; }),
            column<char>(cases, [&](const LabelledAnswer& each) { return each.truth == answer; })};
}

Ranking ranking_of_disease(const LabelledAnswers& cases) {
    return {column<double>(cases, &LabelledAnswer::suspicion), column<char>(cases, &LabelledAnswer::diseased)};
}

Figures::Figures(const LabelledAnswers& cases, const Evaluation& question, std::uint64_t seed)
    : overall{.images = cases.size()} {
    const pipeline::Decision& decision = question.decision;
    const FigureMeasurer meter(cases, seed);
    const Forecasts forecasts(cases, question);
    std::vector<Ranking> rankings;
    if (question.decides) {
        add_agreement(overall, cases, meter, question.grades);
        answers = shown_answers(cases, decision.answers().size());
        confusion.assign(answers.size(), std::vector<double>(answers.size()));
        const auto place = [&](int answer) { return std::ranges::lower_bound(answers, answer) - answers.begin(); };
        for (const LabelledAnswer& each : cases) ++confusion[place(each.truth)][place(each.answer)];
        for (const int answer : answers) {
            rankings.push_back(ranking_of_answer(cases, answer));
            classes.push_back(of_class(cases, meter, decision.answers()[answer], answer, rankings.back()));
        }
    }
    // With two answers the areas are the disease's own; a mean with those of health would flatter a rare disease.
    if (forecasts.of_disease) rankings = {ranking_of_disease(cases)};
    meter.areas(overall, "", rankings);
    if (!forecasts.probabilities.empty())
        meter.resample(overall, {"ece"}, [&](Weights weights) {
            return std::vector{metrics::reliability(forecasts.probabilities, forecasts.happened, weights).ece};
        });
    if (!decision.knows_health()) return;

    if (question.decides) {
        const auto referrals = column<clinic::Referral>(cases, [](const LabelledAnswer& each) {
            return clinic::Referral{each.group, each.diseased, each.flagged};
        });
        overall.figures.emplace_back("sensitivity", clinic::sensitivity(referrals, seed));
        overall.figures.emplace_back("specificity", clinic::specificity(referrals, seed));
        if (question.knows_patients) patients.emplace(referrals);
        if (question.prevalence) clinic::add_predictive_values(overall, referrals, *question.prevalence, seed);
        if (question.prevalence && patients)
            clinic::add_predictive_values(patients->estimates, patients->patients, *question.prevalence, seed);
    }
    if (!forecasts.of_disease) meter.areas(overall, "disease_", std::vector{ranking_of_disease(cases)});
    std::map<std::string, LabelledAnswers> by_label;
    for (const LabelledAnswer& each : cases) by_label[each.label].push_back(each);
    for (const auto& [label, members] : by_label) labels.push_back(of_label(label, members, question.decides, seed));
}

Value Figures::to_value() const {
    Value matrix;
    for (std::size_t row = 0; row < classes.size(); ++row) {
        Value counts;
        for (std::size_t i = 0; i < classes.size(); ++i)
            counts.append(classes[i].name, static_cast<std::int64_t>(confusion[row][i]));
        matrix.append(classes[row].name, counts);
    }
    return overall.to_value().update(Value::table(
        {{"classes", by_name(classes)}, {"labels", by_name(labels)}, {"confusion", matrix}, {"patients", patients}}));
}

} // namespace fovea::evaluate
