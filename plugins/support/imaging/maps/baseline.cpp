#include "imaging/maps/baseline.hpp"

#include "imaging/fit.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::maps {
namespace {

/// The blur keeps this many samples along a side: the eye's outline and colour stay, and lesions and vessels go.
constexpr int blurred_side = 8;

bool is_level(const Value& value) {
    return value.is_number() && value.number() >= 0 && value.number() <= 1;
}

} // namespace

Baseline::Baseline(const Value& given, const ModelInfo& model) {
    if (given == "black" || given == "white") {
        colour_ = {given == "black" ? 0.0 : 1.0};
        words_ = given.text();
    } else if (given == "blur") {
        words_ = "a blurred copy";
    } else if (given == "mean") {
        if (model.mean.size() != 1 && model.mean.size() != 3)
            throw InputError("the baseline is \"mean\", but the model does not tell its mean\n"
                             "give the colour itself, as in baseline = [0.485, 0.456, 0.406]");
        colour_ = model.mean;
        words_ = "the model's mean colour";
    } else if (is_level(given) ||
               (given.is_list() && given.size() == 3 && std::ranges::all_of(given.items(), is_level))) {
        colour_ = given.is_list() ? given.as<std::vector<double>>() : std::vector{given.number()};
        words_ = fmt::format("the {} {:g}", given.is_list() ? "colour" : "level", fmt::join(colour_, ", "));
    } else {
        throw InputError(
            fmt::format("{} is no baseline\nit is \"black\", \"white\", \"mean\", \"blur\", a level from 0 "
                        "to 1, or three levels for R, G and B",
                        given.is_text() ? fmt::format("{:?}", given.text()) : "what `baseline` holds"));
    }
}

Picture Baseline::of(ConstImage image) const {
    if (colour_.empty()) {
        std::vector<std::string> warnings;
        const Picture reduced = imaging::fit(image, {{blurred_side, blurred_side}}, warnings);
        return imaging::fit(reduced, {.size = image.extent(), .interpolation = "bicubic"}, warnings);
    }
    Picture picture(image.extent());
    for (int c = 0; c < 3; ++c)
        std::ranges::fill(picture.view().plane(c), static_cast<float>(colour_[c % colour_.size()]));
    return picture;
}

} // namespace fovea::maps
