#pragma once

#include "numerics/partition/selection.hpp"

#include <fovea/optimizer.hpp>

namespace fovea::partition {

/// How a Lipschitz constant K is estimated, and which cells it is applied to.
enum class Bound {
    none,
    all_cells, ///< K is the steepest fitted plane; the least of value - K * half diagonal over all cells
    best_cell, ///< the same, for the best cell alone
    slope,     ///< K is the steepest slope between a centre and a sample; the best cell, by its half sides
};

/// The keys that all of DIRECT's variants with a bound take.
struct DirectOptions {
    int max_depth = 6;
    std::optional<std::int64_t> min_queries;

    template <class Options> static void declare_direct(Params<Options>& params) {
        params.add("max_depth", &DirectOptions::max_depth, "Most times that a side is trisected").min(1);
        params
            .add("min_queries", &DirectOptions::min_queries,
                 "No bound is given before this many queries; if not set, 40d or 14d² for d parameters, whichever is "
                 "more")
            .min(1);
    }
};

/// One search by a variant of DIRECT.
class Direct {
public:
    struct Variant {
        Selection selection = Selection::diagonal_hull;
        Bound bound = Bound::none;
        bool corners = false; ///< after the first split, try the cube's corners, which DIRECT never reaches
    };

    Direct(std::size_t dimensions, Variant variant, const DirectOptions& options);

    std::vector<double> ask();
    void tell(std::span<const double> values);
    double bound() const;
    std::vector<Region> cells() const;

private:
    void split(std::size_t index, std::span<const double> values);

    std::size_t dimensions_;
    Variant variant_;
    int max_depth_;
    /// The estimate of K starts too small, and in more dimensions it takes longer to grow.
    std::int64_t min_queries_;

    std::optional<Partition> partition_;
    std::vector<std::size_t> chosen_; ///< the cells whose samples were asked for last
    std::vector<double> corners_;     ///< still to be asked for
    std::int64_t queries_ = 0;
    double least_ = undefined;
    double steepest_plane_ = 0;
    double steepest_slope_ = 0;
};

} // namespace fovea::partition
