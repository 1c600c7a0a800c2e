#include "numerics/partition/direct.hpp"

namespace {

using namespace fovea::partition;

/// DIRECT-l (Gablonsky and Kelley, 2001), with a bound from the steepest slope seen.
struct DirectLinf {
    using Options = DirectOptions;

    static void declare(fovea::Params<Options>& params) {
        params.about("DIRECT with cells sized by their longest side; its estimated bound covers the best cell only");
        Options::declare_direct(params);
    }

    Direct begin(const fovea::Problem& problem) const {
        return {problem.dimensions, {Selection::side_hull, Bound::slope}, options};
    }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(DirectLinf, "direct-linf")
