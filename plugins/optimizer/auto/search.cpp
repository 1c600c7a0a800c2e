#include "search.hpp"

#include "proposals.hpp"

#include <functional>

namespace fovea::kriging {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// Improving on the least value by less than this share of it is not worth a round.
constexpr double least_gain = 1e-5;

/// Of the cells that have points to offer, that of the lowest rank, if it is under `limit`.
template <class Rank> std::optional<std::size_t> lowest(const std::vector<Cell>& cells, Rank rank, double limit) {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < cells.size(); ++i)
        if (const double own = std::invoke(rank, cells[i]); own < limit && cells[i].next_round().rows() > 0) {
            limit = own;
            found = i;
        }
    return found;
}

/// On networks, nine in ten breaks that are only just there have been found by then, and the bound has stopped rising.
/// Whoever raises the budget above the usual one wants a longer search, and gets it in proportion.
std::int64_t usual_patience(const Problem& problem, std::int64_t min_queries) {
    const double queries =
        std::max({200.0, 80.0 * static_cast<double>(problem.dimensions), 2.0 * static_cast<double>(min_queries)});
    const double share = std::min(1.0, queries / static_cast<double>(Problem().max_queries));
    const double raised = std::min(share * static_cast<double>(problem.max_queries), 1e18);
    return static_cast<std::int64_t>(std::max(queries, raised));
}

} // namespace

Search::Search(const Problem& problem, const Options& options)
    : target_(std::isnan(problem.target) ? std::nullopt : std::optional(problem.target)),
      min_queries_(options.min_queries.value_or(std::max<std::size_t>(20, 8 * problem.dimensions))),
      max_queries_(problem.max_queries), patience_(options.patience.value_or(usual_patience(problem, min_queries_))),
      caution_(options.caution), random_(problem.seed),
      samples_(static_cast<Eigen::Index>(problem.dimensions), options.max_depth),
      cells_{Cell(samples_.dimensions(), first_design(samples_.dimensions(), random_))} {}

std::vector<double> Search::ask() {
    if (hopeless()) return {};
    ++rounds_;
    while (const std::optional<std::size_t> cell = next_cell()) {
        asked_ = *cell;
        std::vector<double> round = samples_.add(cells_[asked_].next_round());
        if (!round.empty()) return round;
        assess(asked_); // its neighbours have taken all its points
    }
    return {};
}

void Search::tell(std::span<const double> values) {
    for (const double value : values) least_ = std::fmin(least_, value);
    samples_.record(values);
    assess(asked_);
}

double Search::bound() const {
    if (samples_.size() < min_queries_) return undefined;
    double bound = least_;
    for (const Cell& cell : cells_) bound = std::min(bound, cell.bound());
    return bound;
}

std::vector<Region> Search::cells() const {
    std::vector<Region> regions;
    regions.reserve(cells_.size());
    for (const Cell& cell : cells_) {
        const auto& [low, high] = cell.box();
        regions.push_back({{low.begin(), low.end()}, {high.begin(), high.end()}});
    }
    return regions;
}

/// More dimensions give a function more places to dip in, and few samples make the fit itself uncertain. The
/// constants were set on the margins of networks: see docs/optimizers.md.
Aim Search::aim() const {
    const auto dimensions = static_cast<double>(samples_.dimensions());
    const double sparseness = dimensions / static_cast<double>(std::max<Eigen::Index>(1, samples_.size()));
    const double deviations = caution_ * (4.0 + 0.6 * std::log2(dimensions)) * (1 + 6 * sparseness);
    const bool closing = !target_ && max_queries_ - samples_.size() <= max_queries_ / 8;
    return {target_, deviations, target_ && samples_.size() >= min_queries_, closing};
}

/// A search that has all but reached its target gets twice the patience.
bool Search::hopeless() const {
    if (!target_ || samples_.size() < patience_) return false;
    return samples_.size() / 2 >= patience_ || least_ - *target_ > samples_.standard_deviation() / 10;
}

/// Of every eight rounds, five go to the most promising cell and two to that with the lowest bound. As in DIRECT, the
/// largest has one, so that none is given up for good, and also any that would only polish the least value.
std::optional<std::size_t> Search::next_cell() const {
    if (aim().closing) return lowest(cells_, &Cell::least, infinity);
    const double goal = target_ ? infinity : least_ - least_gain * std::abs(least_);
    const std::size_t turn = rounds_ % 8;
    std::optional<std::size_t> next;
    if (turn != 0 && turn % 4 != 1) next = lowest(cells_, &Cell::acquisition, goal);
    if (turn != 0 && !next) next = lowest(cells_, &Cell::bound, goal);
    return next ? next : lowest(cells_, &Cell::outside, infinity);
}

void Search::assess(std::size_t cell) {
    while (!cells_[cell].assess(samples_, aim(), random_)) {
        cells_.push_back(cells_[cell].split(samples_));
        assess(cells_.size() - 1);
    }
}

} // namespace fovea::kriging
