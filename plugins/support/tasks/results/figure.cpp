#include "tasks/results/figure.hpp"

#include <cctype>

namespace fovea::results {

#define FOVEA_FIGURES(file) Figures file();
#include "figure_files.inc"
#undef FOVEA_FIGURES

namespace {

constexpr std::array<std::string_view, 3> stage_prefixes{"clean_", "attacked_", "verified_"};
constexpr std::array<const char*, 3> stage_titles{"Clean ", "Attacked ", "Verified "};

/// "AUC" and "Type II errors" keep their capitals.
std::string within_a_sentence(std::string title) {
    if (std::islower(static_cast<unsigned char>(title.at(1))) != 0 && !title.starts_with("Type ") &&
        !title.starts_with("Brier") && !title.starts_with("Dice"))
        title[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(title[0])));
    return title;
}

} // namespace

Statistic Figure::over(const Rows& rows) const {
    if (statistic != nullptr) return statistic(rows);
    if (hit != nullptr) {
        const Statistic hits = mean_of(rows, [&](const Row& row) { return hit(row).value_or(false) ? 1 : 0; });
        const Statistic counted = mean_of(rows, [&](const Row& row) { return hit(row) ? 1 : 0; });
        return [hits, counted](metrics::Weights weights) { return hits(weights) / counted(weights); };
    }
    return [this, rows](metrics::Weights weights) {
        // Each row stands alone, so that the interval, which is not wanted, costs no resampling.
        Rows drawn{rows.question};
        for (std::size_t i = 0; i < rows.size(); ++i)
            for (int copy = 0; copy < metrics::weight_of(weights, i); ++copy)
                drawn.all.emplace_back(rows.all[i]).patient = static_cast<int>(drawn.size());
        return estimate(drawn, 0).value;
    };
}

std::string Figure::interval_method() const {
    if (estimate != nullptr) return method;
    if (hit != nullptr)
        return "Wilson's score interval, at the number of independent photographs that would vary as much as the "
               "resampled patients do (Korn and Graubard).";
    if (range)
        return "Wilson's score interval over the figure's range, at the variance of 1000 resamples of the patients "
               "(200 above 10,000 photographs), allowing for one error that the sample does not show.";
    return "Percentiles of 1000 resamples of the patients (200 above 10,000 photographs).";
}

const Figures& all_figures() {
    static const Figures all = [] {
        Figures figures;
#define FOVEA_FIGURES(file) std::ranges::move(file(), std::back_inserter(figures));
#include "figure_files.inc"
#undef FOVEA_FIGURES
        return figures;
    }();
    return all;
}

Keys usual_keys(const Keys& more) {
    Keys keys;
    for (const Figure& figure : all_figures())
        if (!figure.on_request) keys.push_back(figure.key);
    keys.insert(keys.end(), more.begin(), more.end());
    return keys;
}

NamedFigure::NamedFigure(std::string_view key) {
    for (std::size_t i = 0; i < stage_prefixes.size() && !stage; ++i) {
        if (!key.starts_with(stage_prefixes.at(i))) continue;
        key.remove_prefix(stage_prefixes.at(i).size());
        stage = static_cast<Stage>(i);
    }
    const auto found = std::ranges::find(all_figures(), key, &Figure::key);
    if (found != all_figures().end()) figure = &*found;
}

blocks::Column NamedFigure::column() const {
    blocks::Column column = figure->column;
    if (!stage) return column;
    constexpr std::array helps{"as taken", "at the worst case found", "throughout the range, by the estimated bound"};
    const auto place = static_cast<std::size_t>(*stage);
    return {stage_titles.at(place) + within_a_sentence(column.title), column.format, helps.at(place)};
}

std::string NamedFigure::words() const {
    return within_a_sentence(column().title);
}

Keys staged(const Keys& keys, std::initializer_list<Stage> stages) {
    Keys all;
    for (const std::string& key : keys)
        for (const Stage stage : stages)
            all.push_back(std::string(stage_prefixes.at(static_cast<std::size_t>(stage))) + key);
    return all;
}

Statistic mean_of(const Rows& rows, const std::function<double(const Row&)>& value) {
    return [values = rows.column<double>(value)](metrics::Weights weights) { return metrics::mean(values, weights); };
}

} // namespace fovea::results
