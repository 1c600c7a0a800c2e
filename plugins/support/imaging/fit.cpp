#include "imaging/fit.hpp"

#include "imaging/lit_disc.hpp"
#include "imaging/resample.hpp"
#include "imaging/segmentation/landmarks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fovea::imaging {
namespace {

/// torchvision rounds as Python does: a half goes to the even side.
int rounded(double number) {
    return static_cast<int>(std::nearbyint(number));
}

enum class Method { pillow, torch_bytes, opencv, torch_floats };

/// What sets a library's resizing and cropping apart.
struct Resizer {
    std::string_view name;
    Method method;
    bool floors_offset; ///< of a crop whose margins cannot be equal
    bool rounds_side;   ///< the longer one, where others cut its fraction off
};

/// Pillow and PyTorch as torchvision and timm call them, and OpenCV as albumentations does.
const Resizer& resizer_of(const Fit& how) {
    static constexpr std::array<Resizer, 5> resizers{{{"pillow", Method::pillow, false, false},
                                                      {"opencv", Method::opencv, true, true},
                                                      {"torch", Method::torch_floats, false, false},
                                                      {"transformers", Method::torch_bytes, true, false},
                                                      {"transformers-4", Method::pillow, true, false}}};
    for (const Resizer& resizer : resizers)
        if (resizer.name == how.resizer) return resizer;
    throw InputError(fmt::format(
        "there is no resizer \"{}\"\nuse pillow, opencv, torch, transformers or transformers-4", how.resizer));
}

Axis centred(int available, int length, int resized, int count, const Resizer& resizer) {
    const int first = resizer.floors_offset ? (resized - count) / 2 : rounded((resized - count) / 2.0);
    return {-((length - available) / 2), length, resized, first, count};
}

Kernel kernel_of(const Fit& how) {
    if (how.interpolation == "bilinear") return Kernel::bilinear;
    if (how.interpolation == "bicubic") return Kernel::bicubic;
    if (how.interpolation == "nearest") return Kernel::nearest;
    if (how.interpolation == "area") return Kernel::area;
    if (how.interpolation == "lanczos") return Kernel::lanczos;
    throw InputError(fmt::format("there is no interpolation \"{}\"\nuse bilinear, bicubic, nearest, area or lanczos",
                                 how.interpolation));
}

/// The size to which an image is resized before its centre is cut out.
Extent resized_extent(Extent image, const Fit& how) {
    if (how.size.height < 1 || how.size.width < 1 || how.crop <= 0 || how.crop > 1)
        throw InputError(
            fmt::format("cannot fit to {}x{} with a crop of {}\nthe size must be positive, and the crop in (0, 1]",
                        how.size.width, how.size.height, how.crop));
    const Extent least{static_cast<int>(how.size.height / how.crop), static_cast<int>(how.size.width / how.crop)};
    if (how.mode == "stretch" || how.mode == "fundus") return least;
    if (how.mode != "center-crop")
        throw InputError(fmt::format("there is no fit \"{}\"\nuse stretch, center-crop or fundus", how.mode));

    // For a square, torchvision's Resize cuts the fraction off the longer side; otherwise timm rounds it.
    const auto side = [&](double exact) {
        const double bounded = std::min(exact, 1e9);
        return least.height == least.width && !resizer_of(how).rounds_side ? static_cast<int>(bounded)
                                                                           : rounded(bounded);
    };
    const double height = image.height;
    const double width = image.width;
    if (height * least.width <= width * least.height) return {least.height, side(least.height * width / height)};
    return {side(least.width * height / width), least.width};
}

template <class Sample>
Window window_of(const Pixels<Sample>& pixels, const Fit& how, std::vector<std::string>& warnings) {
    if (how.mode == "fundus") {
        if (const auto disc = lit_disc(pixels)) return *disc;
        warnings.emplace_back("there is no lit disc to crop to, so the whole frame is used");
    }
    return {0, 0, pixels.extent};
}

/// Of the rows, and of the columns.
std::pair<Axis, Axis> axes_of(Extent source, const Fit& how) {
    Extent frame = source;
    if (how.mode == "fundus") frame.height = frame.width = std::max(frame.height, frame.width);
    const Extent resized = resized_extent(frame, how);
    const Resizer& resizer = resizer_of(how);
    return {centred(source.height, frame.height, resized.height, how.size.height, resizer),
            centred(source.width, frame.width, resized.width, how.size.width, resizer)};
}

Placement placement_of(const Window& window, const Fit& how) {
    const auto scaling = [](const Axis& axis, int cropped) {
        const double scale = static_cast<double>(axis.resized) / axis.length;
        return Scaling{scale, scale * (0.5 - cropped - axis.start) - 0.5 - axis.first};
    };
    const auto [rows, columns] = axes_of(window.extent, how);
    return {scaling(rows, window.top), scaling(columns, window.left)};
}

template <class Sample> Picture fit_cropped(const Pixels<Sample>& source, const Fit& how) {
    const auto [rows, columns] = axes_of(source.extent, how);
    const Resizer& resizer = resizer_of(how);
    if (resizer.method == Method::opencv || resizer.method == Method::torch_floats)
        return opencv_resample(source, rows, columns, kernel_of(how), resizer.method == Method::torch_floats);
    return resample(source, rows, columns, kernel_of(how), resizer.method == Method::torch_bytes);
}

/// A model's own preprocessing may crop by what it sees, so the plane is painted into the photograph, once light and
/// once dark. What then differs is the plane.
std::vector<float> preprocess_along(std::span<const float> plane, ConstImage image, const Fit& how) {
    constexpr float dark = 0.25F;
    const auto painted = [&](float level) {
        Picture copy(image);
        const std::span<float> values = copy.view().values();
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = std::lerp(values[i], level, plane[i % plane.size()]);
        return how.preprocess(copy);
    };
    std::vector<float> fitted(how.size.area());
    std::ranges::transform(painted(1).view().plane(1), painted(dark).view().plane(1), fitted.begin(),
                           [](float high, float low) { return std::clamp((high - low) / (1 - dark), 0.0F, 1.0F); });
    return fitted;
}

} // namespace

bool has_interpolation(const std::string& resizer, const std::string& interpolation) {
    return resizer != "torch" || (interpolation != "area" && interpolation != "lanczos");
}

template <class Sample> Picture fit(const Pixels<Sample>& pixels, const Fit& how, std::vector<std::string>& warnings) {
    if (how.preprocess) return how.preprocess(picture_of(pixels));
    return fit_cropped(pixels.cropped(window_of(pixels, how, warnings)), how);
}

template Picture fit(const Pixels<std::uint8_t>&, const Fit&, std::vector<std::string>&);
template Picture fit(const Pixels<std::uint16_t>&, const Fit&, std::vector<std::string>&);

Picture fit(ConstImage image, const Fit& how, std::vector<std::string>& warnings) {
    return fit(pixels_of(image), how, warnings);
}

bool may_crop_by_content(const Fit& how) {
    return how.preprocess || how.mode == "fundus";
}

Placement placement_of(Extent image, const Fit& how) {
    return placement_of(Window{0, 0, image}, how);
}

std::optional<Placement> placement_of(ConstImage image, const Fit& how) {
    if (how.preprocess) return placement_by_landmarks(image, how.preprocess);
    std::vector<std::string> warnings;
    return placement_of(window_of(pixels_of(image), how, warnings), how);
}

std::vector<float> fit_along(std::span<const float> plane, ConstImage image, const Fit& how) {
    if (how.preprocess) return preprocess_along(plane, image, how);
    std::vector<std::string> warnings;
    const Pixels<float> grey{plane.data(), image.extent(), image.width, 1, 0};
    const Picture fitted = fit_cropped(grey.cropped(window_of(pixels_of(image), how, warnings)), how);
    const std::span<const float> values = fitted.view().plane(0);
    return {values.begin(), values.end()};
}

} // namespace fovea::imaging
