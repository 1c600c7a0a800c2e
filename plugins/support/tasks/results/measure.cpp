#include "tasks/results/measure.hpp"

#include "numerics/metrics/estimates.hpp"
#include "numerics/metrics/intervals.hpp"
#include "tasks/results/strata.hpp"

#include <set>

namespace fovea::results {
namespace {

/// The patients whose label is not the commonest, since an error among them weighs most; with one label, half of all.
double rarer_patients(const Rows& rows) {
    std::map<int, std::set<int>> patients;
    for (const Row& row : rows) patients[row.truth].insert(row.patient);
    std::size_t all = 0;
    std::size_t commonest = 0;
    for (const auto& [truth, own] : patients) {
        all += own.size();
        commonest = std::max(commonest, own.size());
    }
    return all > commonest ? static_cast<double>(all - commonest) : static_cast<double>(all) / 2;
}

/// Calls `visit` with each of the keys that applies, its figure, and the rows at its stage.
void each_figure(const Rows& rows, const Keys& keys, bool by_patient,
                 const std::function<void(const std::string&, const Figure&, const Rows&)>& visit) {
    std::map<Stage, Rows> stages;
    for (const std::string& key : keys) {
        const NamedFigure named(key);
        if (named.figure == nullptr) throw Error("there is no figure \"" + key + '"');
        const Stage stage = named.stage.value_or(Stage::attacked);
        if (!stages.contains(stage)) stages.emplace(stage, by_patient ? rows.at(stage).by_patient() : rows.at(stage));
        if (named.figure->applies(stages.at(stage))) visit(key, *named.figure, stages.at(stage));
    }
}

Value estimates_of(const Rows& rows, const Keys& keys, bool by_patient, std::uint64_t seed) {
    struct Pending {
        std::size_t place;
        Statistic statistic;
        const Figure* figure;
    };
    metrics::Estimates estimates{.images = rows.size()};
    std::vector<Pending> pending;
    each_figure(rows, keys, by_patient, [&](const std::string& key, const Figure& figure, const Rows& own) {
        blocks::Estimate& estimate = estimates.figures.emplace_back(key, blocks::Estimate()).second;
        if (own.empty()) return;
        if (figure.hit != nullptr) estimate = share(own, figure.hit, seed);
        else if (figure.estimate != nullptr) estimate = figure.estimate(own, seed);
        else pending.push_back({estimates.figures.size() - 1, figure.statistic(own), &figure});
    });
    if (pending.empty()) return estimates;

    const Rows units = by_patient ? rows.by_patient() : rows;
    const auto resampled = metrics::resample(units.size(), units.patients(), seed, [&](metrics::Weights weights) {
        std::vector<double> values(pending.size());
        std::ranges::transform(pending, values.begin(), [&](const Pending& each) { return each.statistic(weights); });
        return values;
    });
    const double rarer = rarer_patients(units);
    for (std::size_t i = 0; i < pending.size(); ++i) {
        const Figure& figure = *pending[i].figure;
        estimates.figures[pending[i].place].second =
            figure.range ? resampled[i].within(*figure.range, figure.step / rarer) : resampled[i].by_percentiles();
    }
    return estimates;
}

} // namespace

blocks::Estimate share(const Rows& rows, const std::function<std::optional<bool>(const Row&)>& hit,
                       std::uint64_t seed) {
    std::vector<char> hits;
    std::vector<int> patients;
    for (const Row& row : rows) {
        const std::optional<bool> hits_it = hit(row);
        if (!hits_it) continue;
        hits.push_back(*hits_it ? 1 : 0);
        patients.push_back(row.patient);
    }
    return metrics::share(hits, patients, seed);
}

Value measure(const Rows& rows, const Keys& keys, std::uint64_t seed) {
    return estimates_of(rows, keys, false, seed);
}

Value values_of(const Rows& rows, const Keys& keys) {
    Value values = Value::table();
    each_figure(rows, keys, false, [&](const std::string& key, const Figure& figure, const Rows& own) {
        values.set(key, own.empty() ? undefined : figure.over(own)({}));
    });
    return values;
}

Value measure_patients(const Rows& rows, const Keys& keys, std::uint64_t seed) {
    if (!rows.question.names_patients || !rows.question.refers()) return Value::table();
    const Rows patients = rows.by_patient();
    Value figures = Value::table({{"count", patients.size()}, {"diseased", patients.count(&Row::diseased)}});
    const Value estimates = estimates_of(rows, keys, true, seed);
    for (const std::string& key : estimates.keys())
        if (key != "images") figures.append(key, estimates[key]);
    return Value::table({{"patients", figures}});
}

Value with_strata(const Rows& rows, const Measurer& figures) {
    std::map<std::string, Value> strata;
    for (const Stratum& stratum : strata_of(rows)) strata[stratum.column].append(stratum.value, figures(stratum.rows));
    return strata.empty() ? figures(rows) : figures(rows).set("strata", strata);
}

Value with_subgroups(const Rows& rows, const Measurer& figures) {
    const Value all = figures(rows);
    const Measurer once = [&](const Rows& part) { return part.size() == rows.size() ? all : figures(part); };
    Value sources;
    for (const auto& [name, part] : rows.by([](const Row& row) { return row.item().source; }))
        sources.append(name, once(part));
    return with_strata(rows, once).update(Value::table({{"sources", sources}}));
}

} // namespace fovea::results
