// A figure is defined once, in a file of tasks/figures. Strata, patients, paired tests, gates, the terminal, the report
// and the document then have it. The file NAME.cpp defines `Figures NAME()`, and nothing else need know of it.
#pragma once

#include "numerics/metrics/bootstrap.hpp"
#include "tasks/results/rows.hpp"

namespace fovea::results {

/// A figure of some rows, for any weights of them, as a resample gives.
using Statistic = std::function<double(metrics::Weights)>;

enum class Better { higher, lower, neither };

struct Figure {
    std::string key;
    blocks::Column column;
    Better better = Better::higher;
    bool (*applies)(const Rows& rows) = nullptr;

    // One of the next three.
    /// For a share: whether a row hits; nothing if it does not count.
    std::optional<bool> (*hit)(const Row& row) = nullptr;
    /// For a figure whose interval comes from resampling patients.
    Statistic (*statistic)(const Rows& rows) = nullptr;
    /// For one that has an interval of its own, which `method` describes.
    blocks::Estimate (*estimate)(const Rows& rows, std::uint64_t seed) = nullptr;

    std::optional<Range> range = Range{0, 1};
    double step = 0.5; ///< how far one error can move it within its range, times the patients of the rarer labels
    std::string method = {};
    bool on_request = false; ///< it is given only where a task names it

    /// Its value at any weights of these rows, however it is defined.
    Statistic over(const Rows& rows) const;
    /// How its interval is made, in words.
    std::string interval_method() const;
};

using Figures = std::vector<Figure>;
using Keys = std::vector<std::string>;

const Figures& all_figures();
/// The keys of those that are not `on_request`, followed by `more`.
Keys usual_keys(const Keys& more = {});

/// What a key names: "attacked_accuracy" is the accuracy at that stage.
struct NamedFigure {
    const Figure* figure = nullptr; ///< null if there is none
    std::optional<Stage> stage = {};

    explicit NamedFigure(std::string_view key);
    blocks::Column column() const;
    /// The title as it stands within a sentence.
    std::string words() const;
};

/// Each key at each of the stages, key by key.
Keys staged(const Keys& keys, std::initializer_list<Stage> stages = {Stage::clean, Stage::attacked, Stage::verified});

// What the definitions share.

inline bool decides(const Rows& rows) {
    return rows.question.decides;
}

inline bool refers(const Rows& rows) {
    return rows.question.refers();
}

inline bool has_probabilities(const Rows& rows) {
    return rows.question.has_probabilities;
}

inline bool were_searched(const Rows& rows) {
    return !rows.empty() && rows.all.front().finding != nullptr;
}

inline std::optional<bool> among(bool counts, bool hits) {
    return counts ? std::optional(hits) : std::nullopt;
}

Statistic mean_of(const Rows& rows, const std::function<double(const Row&)>& value);

} // namespace fovea::results
