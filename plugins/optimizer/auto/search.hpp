#pragma once

#include "cell.hpp"

#include <fovea/optimizer.hpp>

namespace fovea::kriging {

/// Branch and bound over Gaussian processes. Each round samples one cell where its forecast, less some standard
/// deviations, is lowest; the bound is the same with many deviations, over all cells.
class Search {
public:
    struct Options {
        int max_depth = 12;
        std::optional<std::int64_t> min_queries;
        std::optional<std::int64_t> patience; ///< queries after which a search for a target is given up
        double caution = 1;                   ///< multiplies the bound's standard deviations
    };

    Search(const Problem& problem, const Options& options);

    std::vector<double> ask();
    void tell(std::span<const double> values);
    double bound() const;
    std::vector<Region> cells() const;

private:
    Aim aim() const;
    bool hopeless() const;
    std::optional<std::size_t> next_cell() const;
    void assess(std::size_t cell);

    std::optional<double> target_;
    std::int64_t min_queries_;
    std::int64_t max_queries_;
    std::int64_t patience_;
    double caution_;
    Random random_;
    Samples samples_;
    std::vector<Cell> cells_;
    std::size_t asked_ = 0; ///< the cell whose round is out
    std::size_t rounds_ = 0;
    double least_ = undefined;
};

} // namespace fovea::kriging
