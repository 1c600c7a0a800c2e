#include "expectation/causes.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace fovea::expectation {
namespace {

using Rows = std::map<std::size_t, std::vector<double>>;
using Rgb = std::array<double, 3>;

/// Another way to prepare a photograph.
struct Recipe {
    std::string advice;
    imaging::Fit fit;
    Rgb mean;
    Rgb std;
    bool reversed = false; ///< B, G, R
};

Rgb rgb_of(const std::vector<double>& values, double otherwise) {
    if (values.size() == 3) return {values[0], values[1], values[2]};
    const double all = values.empty() ? otherwise : values.front();
    return {all, all, all};
}

/// The class names in the order of the model's outputs, if some other order makes the rows agree.
std::optional<std::vector<std::string>> other_order(const std::vector<std::string>& names, const Rows& ours,
                                                    const Rows& theirs, double allowed) {
    if (ours.begin()->second.size() != names.size()) return std::nullopt;
    std::vector<std::string> order;
    for (std::size_t output = 0; output < names.size(); ++output) {
        std::vector<double> errors(names.size());
        for (const auto& [image, row] : ours)
            for (std::size_t column = 0; column < names.size(); ++column)
                errors[column] += std::abs(row[output] - theirs.at(image)[column]);
        const auto best = std::ranges::min_element(errors);
        if (*best > allowed * static_cast<double>(ours.size())) return std::nullopt;
        order.push_back(names[best - errors.begin()]);
    }
    const bool permutation = std::set(order.begin(), order.end()).size() == names.size();
    return permutation && order != names ? std::optional(order) : std::nullopt;
}

std::vector<Recipe> other_recipes(const Recipe& own) {
    std::vector<Recipe> recipes;
    const std::array<std::pair<Rgb, Rgb>, 4> normalisations{{{{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}},
                                                             {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}},
                                                             {{0, 0, 0}, {1, 1, 1}},
                                                             {{0, 0, 0}, {1 / 255.0, 1 / 255.0, 1 / 255.0}}}};
    for (const auto& [mean, std] : normalisations)
        if (mean != own.mean || std != own.std)
            recipes.push_back({fmt::format("another normalisation: try model.mean = [{}] and model.std = [{:.6g}]",
                                           fmt::join(mean, ", "), fmt::join(std, ", ")),
                               own.fit, mean, std});
    recipes.push_back({"another channel order: that pipeline seems to feed the model B, G, R, as OpenCV reads files, "
                       "where Fovea feeds R, G, B",
                       own.fit, own.mean, own.std, true});
    for (const char* mode : {"stretch", "center-crop", "fundus"}) {
        for (const char* interpolation : {"bilinear", "bicubic"}) {
            for (const double crop : std::set{1.0, 0.875, own.fit.crop}) {
                if (mode == own.fit.mode && interpolation == own.fit.interpolation && crop == own.fit.crop) continue;
                recipes.push_back(
                    {fmt::format(
                         R"(another resize: try model.fit = "{}", model.interpolation = "{}" and model.crop = {})",
                         mode, interpolation, crop),
                     {own.fit.size, mode, interpolation, crop},
                     own.mean,
                     own.std});
            }
        }
    }
    return recipes;
}

/// Writes the pixels that the model's `own` normalisation turns into what `other` would give it.
void renormalise(ConstImage in, const Recipe& own, const Recipe& other, Image out) {
    for (int c = 0; c < ConstImage::channels; ++c)
        std::ranges::transform(in.plane(other.reversed ? 2 - c : c), out.plane(c).begin(), [&](float x) {
            return static_cast<float>((x - other.mean[c]) / other.std[c] * own.std[c] + own.mean[c]);
        });
}

} // namespace

std::string likely_cause(Host host, pipeline::Setup& setup, const Expected& expected, const Rows& ours,
                         double tolerance) {
    const auto gap = [&](std::size_t image) { return difference(ours.at(image), expected.rows().at(image)); };
    const std::vector<std::string>& names =
        expected.form() == "answers" ? setup.decision.answers() : setup.decision.classes();
    if (const auto order = other_order(names, ours, expected.rows(), tolerance))
        return fmt::format("another class order: try model.classes = [{:?}]", fmt::join(*order, ", "));

    std::vector<std::size_t> images;
    for (const auto& [image, row] : ours) images.push_back(image);
    std::ranges::stable_sort(images, std::greater(), gap);
    images.resize(std::min<std::size_t>(images.size(), 3));

    const ModelInfo& info = setup.predictor.info();
    const Recipe own{"", setup.predictor.fit(), rgb_of(info.mean, 0), rgb_of(info.std, 1)};
    // An explanation must remove most of the difference.
    double least = gap(images.front()) / 3;
    std::string advice =
        "no common class order, normalisation or resize, since none explains it: compare the weights, the input size, "
        "the filters, and whether that pipeline's resize is antialiased";
    for (const Recipe& recipe : other_recipes(own)) {
        host.throw_if_cancelled();
        const std::span<const float> outputs = setup.predictor.forward(images.size(), [&](std::size_t i, Image out) {
            const pipeline::Loaded image = setup.data.load(images[i], recipe.fit);
            if (image.skipped.empty()) renormalise(image.picture, own, recipe, out);
        });
        if (!std::ranges::all_of(outputs, [](float output) { return std::isfinite(output); })) continue;
        double largest = 0;
        for (std::size_t i = 0; i < images.size(); ++i)
            largest = std::max(largest, difference(expected.as_row(outputs.subspan(i * info.outputs, info.outputs)),
                                                   expected.rows().at(images[i])));
        if (largest >= least) continue;
        least = largest;
        advice = recipe.advice;
    }
    return advice;
}

} // namespace fovea::expectation
