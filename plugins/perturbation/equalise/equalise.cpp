#include <fovea/perturbation.hpp>

#include <algorithm>
#include <numeric>

namespace {

using namespace fovea;

/// Histogram equalisation of each of R, G and B over 256 levels. The dark surround of a fundus photograph would
/// take up most of the range, so levels below `floor` are neither counted nor changed.
struct Equalise {
    struct Options {
        int floor = 20;
    };

    static void declare(Params<Options>& params) {
        params.about("Filter: histogram equalisation of each colour");
        params.add("floor", &Options::floor, "Levels below this, of 255, are left as they are").range(0, 255);
    }

    Box box() const { return {}; }
    bool smooth() const { return false; }

    void apply(ConstImage in, std::span<const double> /*theta*/, Image out) const {
        const auto level = [](float value) { return std::clamp(static_cast<int>(std::lrint(value * 255)), 0, 255); };
        for (int channel = 0; channel < ConstImage::channels; ++channel) {
            std::array<double, 256> up_to{};
            for (const float value : in.plane(channel)) up_to[level(value)] += level(value) >= options.floor ? 1 : 0;
            std::partial_sum(up_to.begin(), up_to.end(), up_to.begin());
            std::ranges::transform(in.plane(channel), out.plane(channel).begin(), [&](float value) {
                return level(value) < options.floor ? value : static_cast<float>(up_to[level(value)] / up_to.back());
            });
        }
    }

    Options options;
};

} // namespace

FOVEA_PERTURBATION(Equalise, "equalise")
