#pragma once

#include <fovea/model_info.hpp>

namespace fovea::weights {

/// All of the folder's config.json; null if there is none.
Value read_config(const std::filesystem::path& folder);

/// What the files beside the weights, and the user, say about a model. From weakest to strongest: a checkpoint's
/// `arguments`, config.json in timm's or Hugging Face's style, preprocessor_config.json, Fovea's own keys in
/// config.json, and `options`. Under the fit "fundus", a crop counts only from a place that gives that fit too.
class ModelConfig {
public:
    /// Either file may be absent.
    explicit ModelConfig(const std::filesystem::path& folder, const ModelOptions& options = {},
                         const Value& arguments = {});
    /// Of a model that has no files yet.
    explicit ModelConfig(const ModelOptions& options);

    /// All of config.json, for the keys of an architecture; null if there is none.
    const Value& raw() const { return raw_; }
    /// What is known so far. `size` is 0 by 0, and text and lists are empty, where nobody says.
    const ModelInfo& info() const { return info_; }

    /// The info for a plugin to report. `found` is what the weights show: `outputs` (0 without a head), `hash`,
    /// `about` and `alternatives`, and a `size` and `output` to fall back on. Unnamed classes stay so, and
    /// `mean` and `std` get three values each. Throws an InputError if the classes do not fit, or size, mean or std is
    /// unknown.
    ModelInfo finish(const ModelInfo& found) const;

private:
    std::filesystem::path file_;
    bool classes_given_;
    Value raw_;
    ModelInfo info_;
};

} // namespace fovea::weights
