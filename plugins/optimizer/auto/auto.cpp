#include "search.hpp"

namespace {

using fovea::kriging::Search;

/// Fovea's own search; docs/optimizers.md explains it.
struct Auto {
    using Options = Search::Options;
    static constexpr bool tolerant = true;

    static void declare(fovea::Params<Options>& params) {
        params.about("Fits a surface to the values and samples where it could be lowest; needs the fewest queries");
        params.default_of_kind();
        params.add("caution", &Options::caution, "Widens the estimated bound: more queries for a safer robust")
            .range(0.1, 100);
        params
            .add("min_queries", &Options::min_queries,
                 "No bound is given before this many queries; 8 for each parameter, and at least 20, if not set")
            .min(1);
        params
            .add("patience", &Options::patience,
                 "A search for a verdict ends undecided after this many queries, or twice as many for a near miss; if "
                 "not set, 80 for each parameter, at least 200, and more in proportion to a max_queries above 3000")
            .min(1);
        params.add("max_depth", &Options::max_depth, "Samples no finer than DIRECT would at this depth").min(1);
    }

    Search begin(const fovea::Problem& problem) const { return {problem, options}; }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(Auto, "auto")
