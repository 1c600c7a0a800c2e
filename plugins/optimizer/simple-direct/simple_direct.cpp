#include "numerics/partition/direct.hpp"

namespace {

using namespace fovea::partition;

/// SimpleDIRECT: no convex hull, and at most three cells a round.
struct SimpleDirect {
    using Options = DirectOptions;

    static void declare(fovea::Params<Options>& params) {
        params.about("DIRECT that splits three cells a round; its estimated bound covers the best cell only");
        Options::declare_direct(params);
    }

    Direct begin(const fovea::Problem& problem) const {
        return {problem.dimensions, {Selection::local_slope, Bound::slope}, options};
    }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(SimpleDirect, "simple-direct")
