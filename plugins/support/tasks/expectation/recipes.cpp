#include "tasks/expectation/recipes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::expectation {
namespace {

using Rgb = Recipe::Rgb;
using Resizing = std::pair<std::string, std::string>; // resizer and interpolation

Rgb rgb_of(const std::vector<double>& values, double otherwise) {
    if (values.size() == 3) return {values[0], values[1], values[2]};
    const double all = values.empty() ? otherwise : values.front();
    return {all, all, all};
}

Rgb times(Rgb values, double factor) {
    for (double& value : values) value *= factor;
    return values;
}

void add_normalisations(const Recipe& from, const Recipe& own, std::vector<Recipe>& recipes) {
    constexpr double level = 1.0 / 255;
    constexpr Rgb ones{1, 1, 1};
    constexpr Rgb imagenet_mean{0.485, 0.456, 0.406};
    constexpr Rgb imagenet_std{0.229, 0.224, 0.225};
    const std::vector<std::pair<Rgb, Rgb>> normalisations{
        {own.mean, own.std},
        {imagenet_mean, imagenet_std},
        {times(ones, 0.5), times(ones, 0.5)},
        {{}, ones},
        {{}, times(ones, level)},
        // The same numbers on pixels in 0..255, and on pixels that were divided by 255 twice.
        {times(own.mean, level), times(own.std, level)},
        {times(own.mean, 255), times(own.std, 255)}};
    for (const auto& [mean, std] : normalisations) {
        if (mean == from.mean && std == from.std) continue;
        recipes.push_back(from);
        recipes.back().mean = mean;
        recipes.back().std = std;
    }
    Recipe& swapped = recipes.emplace_back(from);
    swapped.reversed = !from.reversed;
    // Caffe's way, which Keras keeps for ResNet and VGG.
    Recipe& caffe = recipes.emplace_back(from);
    caffe.reversed = true;
    caffe.mean = times({103.939, 116.779, 123.68}, level);
    caffe.std = times(ones, level);
}

void add_resizings(const Recipe& from, const Recipe& own, std::vector<Recipe>& recipes) {
    const auto add = [&](const std::string& mode, double crop, const Resizing& resizing) {
        imaging::Fit& fit = recipes.emplace_back(from).fit;
        fit.mode = mode;
        fit.crop = crop;
        std::tie(fit.resizer, fit.interpolation) = resizing;
    };
    const Resizing present{from.fit.resizer, from.fit.interpolation};
    std::set<Resizing> tried{present};
    for (const std::string& resizer : {from.fit.resizer, std::string("pillow"), std::string("opencv")})
        for (const char* interpolation : {"bilinear", "bicubic", "nearest", "area", "lanczos"})
            if (imaging::has_interpolation(resizer, interpolation) && tried.emplace(resizer, interpolation).second)
                add(from.fit.mode, from.fit.crop, {resizer, interpolation});
    for (const char* resizer : {"torch", "transformers", "transformers-4"})
        for (const char* interpolation : {"bilinear", "bicubic"})
            if (tried.emplace(resizer, interpolation).second)
                add(from.fit.mode, from.fit.crop, {resizer, interpolation});

    for (tried.clear();
         const Resizing& resizing : {present, {"pillow", "bilinear"}, {"pillow", "bicubic"}, {"opencv", "bilinear"}}) {
        if (!tried.insert(resizing).second) continue;
        for (const char* mode : {"stretch", "center-crop", "fundus"})
            for (const double crop : std::set{1.0, 0.875, own.fit.crop})
                if (mode != from.fit.mode || crop != from.fit.crop) add(mode, crop, resizing);
    }
}

} // namespace

Recipe::Recipe(const pipeline::Setup& setup)
    : fit(setup.predictor.fit()), mean(rgb_of(setup.predictor.info().mean, 0)),
      std(rgb_of(setup.predictor.info().std, 1)), exif(setup.data.applies_exif()) {}

std::vector<Recipe> neighbours(const Recipe& from, const Recipe& own) {
    std::vector<Recipe> recipes{from};
    recipes.front().exif = !from.exif;
    add_normalisations(from, own, recipes);
    if (!own.fit.preprocess) add_resizings(from, own, recipes);
    return recipes;
}

void renormalise(ConstImage in, const Recipe& own, const Recipe& other, Image out) {
    for (int c = 0; c < ConstImage::channels; ++c)
        std::ranges::transform(in.plane(other.reversed ? 2 - c : c), out.plane(c).begin(), [&](float x) {
            return static_cast<float>((x - other.mean[c]) / other.std[c] * own.std[c] + own.mean[c]);
        });
}

std::string advice_for(const Recipe& other, const Recipe& own) {
    std::vector<std::string> causes;
    if (other.exif != own.exif)
        causes.push_back(fmt::format("that pipeline {} EXIF orientation: try data.exif = {}",
                                     other.exif ? "applies" : "ignores", other.exif));
    if (other.mean != own.mean || other.std != own.std)
        causes.push_back(fmt::format("another normalisation: try model.mean = [{:.6g}] and model.std = [{:.6g}]",
                                     fmt::join(other.mean, ", "), fmt::join(other.std, ", ")));
    std::vector<std::string> keys;
    const auto compare = [&](const char* key, const std::string& theirs, const std::string& ours) {
        if (theirs != ours) keys.push_back(fmt::format("model.{} = \"{}\"", key, theirs));
    };
    compare("fit", other.fit.mode, own.fit.mode);
    compare("resizer", other.fit.resizer, own.fit.resizer);
    compare("interpolation", other.fit.interpolation, own.fit.interpolation);
    if (other.fit.crop != own.fit.crop) keys.push_back(fmt::format("model.crop = {}", other.fit.crop));
    if (!keys.empty()) causes.push_back(fmt::format("another resize: try {}", fmt::join(keys, " and ")));
    if (other.reversed)
        causes.emplace_back("another channel order: that pipeline seems to feed the model B, G, R, as OpenCV reads "
                            "files, so export the model with that swap inside");
    return fmt::to_string(fmt::join(causes, "; and "));
}

} // namespace fovea::expectation
