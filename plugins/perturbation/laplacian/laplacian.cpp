#include "imaging/optics/blur.hpp"

#include <fovea/perturbation.hpp>

namespace {

using namespace fovea;

/// Sharpens edges: x minus its 4-neighbour Laplacian, zero outside.
struct Laplacian {
    struct Options {};

    static void declare(Params<Options>& params) { params.about("Filter: sharpens by subtracting the Laplacian"); }

    Box box() const { return {}; }

    void apply(ConstImage in, std::span<const double> /*theta*/, Image out) const {
        constexpr std::array<optics::Tap, 5> taps{{{0, 0, 5}, {-1, 0, -1}, {1, 0, -1}, {0, -1, -1}, {0, 1, -1}}};
        optics::correlate(in, taps, out);
    }
};

} // namespace

FOVEA_PERTURBATION(Laplacian, "laplacian")
