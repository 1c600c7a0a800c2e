#include "estimate.hpp"

#include "numerics/metrics/estimates.hpp"
#include "tasks/home/labels.hpp"
#include "tasks/results/figure.hpp"

#include <fovea/random.hpp>

#include <set>

namespace fovea::site {
namespace {

using results::Row;
using results::Rows;

/// Answer by answer, and within each from the lowest score up.
Rows in_order_of_score(Rows rows) {
    std::ranges::stable_sort(rows.all, {}, [](const Row& row) {
        return std::pair(row.predicted, std::isnan(row.suspicion) ? row.of->support.at(row.predicted) : row.suspicion);
    });
    return rows;
}

/// The labelled rows, in bands of scores: each answer's lower and upper half, as far as each has enough labels.
struct Bands {
    explicit Bands(const Rows& answered) : labelled{answered.question} {
        constexpr std::size_t least_labels = 3;
        const Rows ordered = in_order_of_score(answered);
        std::size_t closed = 0;
        for (std::size_t i = 0; i < ordered.size(); ++i) {
            const Row& row = ordered.all[i];
            ++sizes.back();
            if (home::is_labelled(row)) {
                labelled.all.push_back(row);
                band_of.push_back(sizes.size() - 1);
            }
            const auto alike = std::ranges::equal_range(ordered, row.predicted, {}, &Row::predicted);
            const auto place = static_cast<std::size_t>(ordered.begin() + i + 1 - alike.begin());
            if ((place != alike.size() / 2 && place != alike.size()) || labelled.size() - closed < least_labels)
                continue;
            closed = labelled.size();
            sizes.push_back(0);
        }
        // What is left over joins the band before it.
        if (sizes.size() == 1) return;
        sizes[sizes.size() - 2] += sizes.back();
        sizes.pop_back();
        for (std::size_t& band : band_of) band = std::min(band, sizes.size() - 1);
    }

    std::vector<float> weights(metrics::Weights drawn) const {
        std::vector<double> counts(sizes.size());
        for (std::size_t i = 0; i < band_of.size(); ++i) counts[band_of[i]] += metrics::weight_of(drawn, i);
        std::vector<float> weights(band_of.size());
        for (std::size_t i = 0; i < band_of.size(); ++i)
            weights[i] = static_cast<float>(metrics::weight_of(drawn, i) * sizes[band_of[i]] /
                                            std::max(counts[band_of[i]], 1.0));
        return weights;
    }

    Rows labelled;
    std::vector<std::size_t> band_of;
    std::vector<double> sizes{0}; ///< of each band, among all the photographs
};

/// How many patients one error is among: those that a share counts, or else twice those of the rarer label.
double patients_behind(const results::Figure& figure, const Rows& rows) {
    std::array<std::set<int>, 2> patients;
    for (const Row& row : rows) {
        const bool counts = figure.hit != nullptr ? figure.hit(row).has_value() : row.diseased;
        patients.at(counts ? 1 : 0).insert(row.patient);
    }
    if (figure.hit != nullptr) return static_cast<double>(patients[1].size());
    return patients[1].empty() ? static_cast<double>(patients[0].size())
                               : 2.0 * std::min(patients[0].size(), patients[1].size());
}

} // namespace

Rows to_label(const Rows& answered, std::size_t count, std::uint64_t seed) {
    const Rows ordered = in_order_of_score(answered);
    count = std::min(count, ordered.size());
    Random random(seed_for(seed, "to label"));
    const double start = random.uniform();
    Rows chosen{answered.question};
    for (std::size_t i = 0; i < count; ++i)
        chosen.all.push_back(ordered.all.at(static_cast<std::size_t>((i + start) * ordered.size() / count)));
    random.shuffle(chosen.all);
    return chosen;
}

Value estimate(const Rows& answered, std::uint64_t seed) {
    const Bands bands(answered);
    const Rows& rows = bands.labelled;
    metrics::Estimates estimates{.images = rows.size()};
    for (const char* key : {"sensitivity", "specificity", "auc", "accuracy"}) {
        const results::Figure& figure = *results::NamedFigure(key).figure;
        if (rows.empty() || !figure.applies(rows)) continue;
        const results::Statistic statistic = figure.over(rows);
        const auto resampled = metrics::resample(rows.size(), rows.patients(), seed, [&](metrics::Weights drawn) {
            return std::vector{statistic(bands.weights(drawn))};
        });
        estimates.figures.emplace_back(key, resampled.front().within(*figure.range, 1 / patients_behind(figure, rows)));
    }
    return estimates;
}

} // namespace fovea::site
