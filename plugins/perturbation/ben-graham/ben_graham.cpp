#include <fovea/perturbation.hpp>

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace {

using namespace fovea;

/// Removes the local mean colour: 4 (x - blur(x)) + 0.5, as in Ben Graham's winning entry to the 2015 Kaggle
/// contest on diabetic retinopathy. The blur is OpenCV's Gaussian, mirrored at the border.
class BenGraham {
public:
    struct Options {
        std::optional<double> sigma;
    };

    static void declare(Params<Options>& params) {
        params.about("Filter: subtracts the local mean colour, 4 (x - blur(x)) + 0.5");
        params
            .add("sigma", &Options::sigma,
                 "Of the blur, in pixels of the model's input; by default a sixtieth of its shorter side")
            .range(0.1, 1000);
    }

    explicit BenGraham(Options options) : options_(options) { cv::setNumThreads(0); }

    Box box() const { return {}; }

    void apply(ConstImage in, std::span<const double> /*theta*/, Image out) const {
        const double sigma = options_.sigma.value_or(std::min(in.height, in.width) / 60.0);
        for (int channel = 0; channel < ConstImage::channels; ++channel) {
            const cv::Mat plane(in.height, in.width, CV_32F, const_cast<float*>(in.row(channel, 0)));
            cv::GaussianBlur(plane, cv::Mat(in.height, in.width, CV_32F, out.row(channel, 0)), {}, sigma);
        }
        std::ranges::transform(in.values(), out.values(), out.data,
                               [](float x, float blurred) { return std::clamp(4 * (x - blurred) + 0.5F, 0.0F, 1.0F); });
    }

private:
    Options options_;
};

} // namespace

FOVEA_PERTURBATION(BenGraham, "ben-graham")
