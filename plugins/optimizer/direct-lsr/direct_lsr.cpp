#include "numerics/partition/direct.hpp"

namespace {

using namespace fovea::partition;

/// DIRECT, with a Lipschitz constant estimated by least-squares regression on the samples of each split.
/// The corners are our addition: the worst case mostly lies on the boundary, which DIRECT never samples.
struct DirectLsr {
    struct Options : DirectOptions {
        std::string bound = "all-cells";
        bool corners = true;
    };

    static void declare(fovea::Params<Options>& params) {
        params.about("DIRECT with a lower bound estimated by least-squares regression");
        Options::declare_direct(params);
        params.add("bound", &Options::bound, "The cells that the bound covers; the best cell alone is less safe")
            .choices({"all-cells", "best-cell"});
        params.add("corners", &Options::corners, "Also try the corners of the box; the published method does not");
    }

    Direct begin(const fovea::Problem& problem) const {
        const Bound bound = options.bound == "all-cells" ? Bound::all_cells : Bound::best_cell;
        return {problem.dimensions, {Selection::diagonal_hull, bound, options.corners}, options};
    }

    Options options;
};

} // namespace

FOVEA_OPTIMIZER(DirectLsr, "direct-lsr")
