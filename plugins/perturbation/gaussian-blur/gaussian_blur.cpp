#include "imaging/optics/side.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// A lens that is out of focus. The kernel reaches four sigmas, and the image is mirrored at its border.
class GaussianBlur {
public:
    struct Options {
        double strength = 2;
        std::optional<Range> sigma;
    };

    static void declare(Params<Options>& params) {
        params.about("A blur in every direction, as from poor focus");
        params.add("strength", &Options::strength, "The greatest sigma, in pixels of the model's input").range(0, 100);
        params.add("sigma", &Options::sigma, "Its range, whatever the strength; one number fixes it").range(0, 100);
    }

    explicit GaussianBlur(Options options) : options_(options) { cv::setNumThreads(0); }

    Box box() const {
        return {optics::side("sigma", options_.sigma, options_.strength / 2, options_.strength / 2, "px")};
    }
    bool nested() const { return true; }
    std::string in_words() const { return "blurred by up to " + optics::rounded(box()[0].high) + " px"; }

    void apply(ConstImage in, std::span<const double> theta, Image out) const {
        // OpenCV takes a sigma of 0 for one that it should choose.
        const double sigma = std::max(theta[0], 1e-3);
        const int side = 2 * static_cast<int>(std::ceil(4 * sigma)) + 1;
        for (int channel = 0; channel < ConstImage::channels; ++channel) {
            const cv::Mat plane(in.height, in.width, CV_32F, const_cast<float*>(in.row(channel, 0)));
            cv::GaussianBlur(plane, cv::Mat(in.height, in.width, CV_32F, out.row(channel, 0)), {side, side}, sigma);
        }
        for (float& value : out.values()) value = std::min(value, 1.0F); // the kernel's sum is rounded
    }

private:
    Options options_;
};

} // namespace

FOVEA_PERTURBATION(GaussianBlur, "gaussian-blur")
