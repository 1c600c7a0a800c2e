#include "weights/source.hpp"

#include "io/text.hpp"
#include "weights/hub/repository.hpp"
#include "weights/onnx_file.hpp"
#include "weights/state_dict.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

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

/// What Transformers' Trainer and Accelerate save beside the weights.
bool is_training_state(const std::string& name) {
    const std::string stem = fs::path(name).stem();
    const std::string_view kind = std::string_view(stem).substr(0, stem.find_last_not_of("_0123456789") + 1);
    constexpr std::array<std::string_view, 5> kinds{"optimizer", "scheduler", "scaler", "rng_state", "training_args"};
    return std::ranges::count(kinds, kind) > 0;
}

Names with_extension(const Names& names, const std::string& extension) {
    Names found;
    for (const std::string& name : names) {
        std::string lower = name;
        lower = files::lower_case(lower);
        if (lower.ends_with(extension) && !lower.starts_with('.') && !is_training_state(lower)) found.push_back(name);
    }
    return found;
}

/// Of several files, the one with the name that Transformers and the exporters give, as near the top as may be.
std::optional<std::string> usual_one(const Names& found, const std::string& extension) {
    if (found.size() == 1) return found.front();
    for (const char* stem : {"model", "pytorch_model", "onnx/model"})
        if (std::ranges::count(found, stem + extension) > 0) return stem + extension;
    return std::nullopt;
}

std::string choose(const Names& names, const Names& extensions, const std::string& weights) {
    for (const std::string& extension : extensions) {
        for (const std::string& ending : {extension + ".index.json", extension}) {
            const Names found = with_extension(names, ending);
            if (found.empty()) continue;
            if (const auto name = usual_one(found, ending)) return *name;
            throw InputError(fmt::format("{} holds several weights files: {}\nname one of them in model.weights",
                                         weights, fmt::join(found, ", ")));
        }
    }
    throw InputError(fmt::format("{} holds no weights that this model reads\nit looks for a file that ends in {}",
                                 weights, fmt::join(extensions, ", ")));
}

/// What to ask a hub for if it cannot list a repository's files.
Names usual_names() {
    return {"config.json",       "preprocessor_config.json",
            "model.safetensors", "model.safetensors.index.json",
            "pytorch_model.bin", "model.onnx",
            "model.pt"};
}

/// Downloads the config files that stand beside `file`, or else those at the top, and returns their folder.
fs::path fetch_configs(hub::Repository& repository, const fs::path& file) {
    const bool beside = repository.has(file.parent_path() / "config.json");
    const fs::path folder = beside ? file.parent_path() : fs::path();
    for (const char* name : {"config.json", "preprocessor_config.json"})
        if (repository.has(folder / name)) repository.fetch(folder / name);
    return (repository.folder() / folder / "config.json").parent_path();
}

Source download(Host host, const std::string& weights, const Names& extensions) {
    const hub::Address address(weights);
    hub::Repository repository(host, address, usual_names());
    if (!repository.outage().empty()) host.warn(fmt::format("using the cached {}: {}", weights, repository.outage()));
    const fs::path name =
        address.file.empty() ? choose(repository.names(), extensions, repository.title()) : address.file;
    const fs::path folder = fetch_configs(repository, name);
    const fs::path file = repository.fetch(name);
    for (const std::string& shard : shards_of(file)) repository.fetch(name.parent_path() / shard);
    if (extensions == Names{".onnx"})
        for (const std::string& data : external_data_names(file))
            repository.fetch((name.parent_path() / data).lexically_normal());
    repository.record_revision();
    return {file, folder};
}

Names names_offered(Host host, const std::string& weights) {
    if (fs::is_directory(weights)) return names_in(weights);
    if (!hub::is_address(weights)) return {fs::path(weights).filename()};
    const hub::Address address(weights);
    if (!address.file.empty()) return {address.file};
    return hub::Repository(host, address, usual_names()).names();
}

} // namespace

Source locate(Host host, const std::string& weights, const Names& extensions) {
    if (hub::is_address(weights)) return download(host, weights, extensions);
    const fs::path folder = config_folder(host, weights);
    if (!fs::is_directory(weights)) return {weights, folder};
    return {folder / choose(names_in(folder), extensions, weights), folder};
}

bool offers(Host host, const std::string& weights, const Names& extensions) {
    const Names names = names_offered(host, weights);
    return std::ranges::any_of(extensions, [&](const auto& ending) { return !with_extension(names, ending).empty(); });
}

fs::path config_folder(Host host, const std::string& weights) {
    if (hub::is_address(weights)) {
        const hub::Address address(weights);
        hub::Repository repository(host, address, usual_names());
        return fetch_configs(repository, address.file);
    }
    if (weights.find("://") != std::string::npos && !fs::exists(weights))
        throw InputError(
            fmt::format("cannot download {}\nmodel.weights is a file, a folder or hf://owner/name", weights));
    if (!fs::exists(weights)) throw InputError(fmt::format("{} does not exist", weights));
    return fs::is_directory(weights) ? fs::path(weights) : fs::path(weights).parent_path();
}

} // namespace fovea::weights
