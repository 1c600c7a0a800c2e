#include "numerics/partition/direct.hpp"

namespace {

using namespace fovea::partition;

/// DIRECT as Jones, Perttunen and Stuckman (1993) give it, but of cells that tie it splits only the oldest.
struct OriginalDirect {
    struct Options {
        std::optional<int> max_depth;
    };

    static void declare(fovea::Params<Options>& params) {
        params.about("The original DIRECT; it has no lower bound, so it never says robust");
        params.add("max_depth", &Options::max_depth, "Most times that a side is trisected; no limit if not set").min(1);
    }

    Direct begin(const fovea::Problem& problem) const {
        return {problem.dimensions, {Selection::diagonal_hull}, {options.max_depth.value_or(finest_depth), {}}};
    }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(OriginalDirect, "direct")
