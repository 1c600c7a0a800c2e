#include "kriging/search.hpp"

#include "kriging/proposals.hpp"

namespace fovea::kriging {

Search::Search(const Problem& problem, const Options& options)
    : target_(std::isnan(problem.target) ? std::nullopt : std::optional(problem.target)),
      min_queries_(options.min_queries.value_or(std::max<std::size_t>(20, 8 * problem.dimensions))),
      caution_(options.caution), random_(problem.seed),
      samples_(static_cast<Eigen::Index>(problem.dimensions), options.max_depth),
      cells_{Cell(samples_.dimensions(), first_design(samples_.dimensions(), random_))} {}

std::vector<double> Search::ask() {
    ++rounds_;
    while (const std::optional<std::size_t> cell = next_cell()) {
        asked_ = *cell;
        std::vector<double> round = samples_.add(cells_[asked_].next_round());
        if (!round.empty()) return round;
        survey(asked_); // its neighbours have taken all its points
    }
    return {};
}

void Search::tell(std::span<const double> values) {
    for (const double value : values) least_ = std::fmin(least_, value);
    samples_.record(values);
    survey(asked_);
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

/// More dimensions give a function more places to dip in, and few samples make the fit itself uncertain.
Aim Search::aim() const {
    const auto dimensions = static_cast<double>(samples_.dimensions());
    const double sparseness = dimensions / static_cast<double>(samples_.size());
    return {target_, caution_ * (3.5 + 0.6 * std::log2(dimensions)) * (1 + 4 * sparseness),
            target_ && samples_.size() >= min_queries_};
}

/// Mostly the most promising cell. The largest has a turn too, as in DIRECT, so that none is given up for good.
std::optional<std::size_t> Search::next_cell() const {
    const auto rank = [&](const Cell& cell) {
        if (!target_ && rounds_ % 8 == 0) return -(cell.box().high - cell.box().low).log().sum();
        return rounds_ % 4 == 1 ? cell.bound() : cell.promise();
    };
    std::optional<std::size_t> next;
    for (std::size_t i = 0; i < cells_.size(); ++i)
        if (cells_[i].next_round().rows() > 0 && (!next || rank(cells_[i]) < rank(cells_[*next]))) next = i;
    return next;
}

void Search::survey(std::size_t cell) {
    while (!cells_[cell].survey(samples_, aim(), random_)) {
        cells_.push_back(cells_[cell].split());
        survey(cells_.size() - 1);
    }
}

} // namespace fovea::kriging
