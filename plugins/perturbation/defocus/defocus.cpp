// A Gaussian blur, as in Shen et al. (IEEE TMI 40, 2021). The rim is the camera's own stop, so it stays sharp.
#include "imaging/optics/disc.hpp"
#include "imaging/optics/fault.hpp"

namespace fovea::optics {
namespace {

/// A field of 45 degrees is about 13 mm of retina.
constexpr double micrometres_across = 13'000;
/// A Gaussian's width at half its height, in sigmas.
constexpr double full_width = 2.355;

void apply(ConstImage in, std::span<const double> theta, std::uint64_t /*seed*/, Image out) {
    blur_disc(in, Disc(in), theta[0] / 100, out);
}

std::string in_words(std::span<const double> most) {
    const double spread = most[0] / 100 * full_width * micrometres_across;
    return "out of focus, so that a point spreads over up to " + rounded(spread) + " µm in a 45° field";
}

} // namespace

const Fault fault{"defocus",
                  "A retina that is out of focus, whatever the model's size",
                  {{"blur", "Sigma, in percent of the diameter; up to 0.6 at strength 1", {0, 0.6}, {0, 10}, 0, "%"}},
                  in_words,
                  apply};

} // namespace fovea::optics
