#include "tasks/images/preprocessing_check.hpp"

#include "tasks/identity/provenance.hpp"
#include "tasks/pipeline/records/image_record.hpp"

#include <fovea/preprocess.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::pipeline {
namespace {

constexpr const char* checked_preprocessing_key = "checked_preprocessing";
/// The change of aspect ratio up to which every fit gives nearly the same picture.
constexpr double unnoticed_stretch = 0.02;

} // namespace

PreprocessingCheck::PreprocessingCheck(Run run) {
    if (!run.find(checked_preprocessing_key).is_null()) return;
    refuses_ = run.find(setup_key).is_null();
    if (refuses_) run.append(checked_preprocessing_key, true);
}

void PreprocessingCheck::add(const ModelInfo& model, const std::string& table) {
    if (refuses_ && model.fit.empty()) without_fit_[table] = model.size;
}

void PreprocessingCheck::require_fit(const std::string& name, Extent original) const {
    for (const auto& [table, size] : without_fit_) {
        const double stretch = 1.0 * original.width * size.height / original.height / size.width;
        if (std::abs(stretch - 1) > unnoticed_stretch)
            throw InputError(fmt::format(
                "{} is {}x{}, and nothing says how to fit that shape to the model's {}x{}\nset {}.fit as in training: "
                "\"stretch\", \"center-crop\", or \"fundus\", which crops to the lit disc",
                name, original.width, original.height, size.width, size.height, table));
    }
}

void PreprocessingCheck::add(const Model& model, const std::string& table) {
    const ModelInfo& info = model.info();
    add(info, table);
    const auto large = [](double value) { return value > 2 && value <= 256; };
    if (!refuses_ || info.fit == FOVEA_PREPROCESS_FIT ||
        (std::ranges::none_of(info.mean, large) && std::ranges::none_of(info.std, large)))
        return;
    const bool given = model.options().has("mean") || model.options().has("std");
    if (!given && !provenance_of(model).empty()) return;
    const auto divided = [](std::vector<double> values) {
        for (double& value : values) value /= 255;
        return fmt::format("[{:.6g}]", fmt::join(values, ", "));
    };
    throw InputError(fmt::format("the model's mean and std are for pixels in 0..255, but Fovea's pixels are in 0..1\n"
                                 "set {0}.mean = {1} and {0}.std = {2}",
                                 table, divided(info.mean), divided(info.std)));
}

} // namespace fovea::pipeline
