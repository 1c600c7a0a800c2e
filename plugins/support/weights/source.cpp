#include "weights/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::weights {
namespace fs = std::filesystem;
namespace {

using Names = std::vector<std::string>;

Names names_in(const fs::path& folder) {
    std::error_code failure;
    Names names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure))
        if (!entry.is_directory()) names.push_back(entry.path().filename().string());
    if (failure) throw InputError(fmt::format("cannot read {}: {}", folder.string(), failure.message()));
    std::ranges::sort(names);
    return names;
}

Names with_extension(const Names& names, const std::string& extension) {
    Names found;
    for (const std::string& name : names) {
        std::string lower = name;
        std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
        if (lower.ends_with(extension) && !lower.starts_with('.')) found.push_back(name);
    }
    return found;
}

std::string choose(const Names& names, const Names& extensions, const std::string& weights) {
    for (const std::string& extension : extensions) {
        const Names found = with_extension(names, extension);
        if (found.empty()) continue;
        if (found.size() == 1) return found.front();
        for (const std::string& name : found)
            if (name == "model" + extension || name == "pytorch_model" + extension) return name;
        throw InputError(fmt::format("{} holds several weights files: {}\nname one of them in model.weights", weights,
                                     fmt::join(found, ", ")));
    }
    throw InputError(fmt::format("{} holds no weights that this model reads\nit looks for a file that ends in {}",
                                 weights, fmt::join(extensions, ", ")));
}

} // namespace

Source locate(Host host, const std::string& weights, const Names& extensions) {
    const fs::path folder = config_folder(host, weights);
    if (!fs::is_directory(weights)) return {weights, folder};
    return {folder / choose(names_in(folder), extensions, weights), folder};
}

bool offers(Host /*host*/, const std::string& weights, const Names& extensions) {
    if (!fs::is_directory(weights)) return true;
    const Names names = names_in(weights);
    return std::ranges::any_of(extensions, [&](const auto& ending) { return !with_extension(names, ending).empty(); });
}

fs::path config_folder(Host /*host*/, const std::string& weights) {
    if (!fs::exists(weights)) throw InputError(fmt::format("{} does not exist", weights));
    return fs::is_directory(weights) ? fs::path(weights) : fs::path(weights).parent_path();
}

} // namespace fovea::weights
