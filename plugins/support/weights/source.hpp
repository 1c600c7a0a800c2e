// `model.weights` is a file, a folder, or hf://owner/name[@revision][/file].
#pragma once

#include <fovea/host.hpp>

#include <filesystem>

namespace fovea::weights {

struct Source {
    std::filesystem::path file;   ///< the weights, on this machine
    std::filesystem::path folder; ///< where their config files are, if they have any
};

/// Finds the weights, and downloads them if need be. A file is taken whatever its name. In a folder or repository,
/// the first of `extensions` (such as ".onnx") that any file has decides; of several such files only one named
/// `model` or `pytorch_model` is taken. Anything else is an InputError.
Source locate(Host host, const std::string& weights, const std::vector<std::string>& extensions);

/// For a plugin's `accepts`: whether `weights` is, or holds, a file with any of `extensions`. Downloads nothing.
bool offers(Host host, const std::string& weights, const std::vector<std::string>& extensions);

/// For a plugin's `accepts`: the `folder` that `locate` would give. Downloads only the config files.
std::filesystem::path config_folder(Host host, const std::string& weights);

} // namespace fovea::weights
