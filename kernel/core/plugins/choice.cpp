#include "kernel/core/plugins/choice.hpp"

#include "kernel/core/plugins/library.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <fnmatch.h>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

bool matches(const Entry& entry, const std::string& name) {
    return std::ranges::any_of(entry.manifest["files"].items(), [&](const Value& pattern) {
        return ::fnmatch(pattern.text().c_str(), name.c_str(), FNM_CASEFOLD) == 0;
    });
}

bool matches_within(const Entry& entry, const fs::path& folder) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder))
        if (matches(entry, file.path().filename().string())) return true;
    return false;
}

bool accepts(const Entry& entry, Host host, const std::string& weights) {
    const fovea_plugin* plugin = nullptr;
    try {
        plugin = &load_plugin(entry.library);
    } catch (const InputError& error) {
        host.warn(error.what()); // another plugin may still read the weights
        return false;
    }
    return plugin->accepts == nullptr ||
           detail::call(plugin, plugin->accepts, host.get(), weights.c_str()).value_or(false);
}

} // namespace

bool is_address(std::string_view path) {
    const std::size_t end = path.find("://");
    return end != std::string_view::npos && end > 1 && path.find('/') > end;
}

std::vector<const Entry*> readers_of(const Catalogue& catalogue, std::string_view kind) {
    std::vector<const Entry*> readers;
    for (const Entry& entry : catalogue.entries())
        if (entry.kind == kind && entry.manifest.has("files")) readers.push_back(&entry);
    return readers;
}

std::vector<const Entry*> readers_of_name(const Catalogue& catalogue, std::string_view kind,
                                          const std::string& weights) {
    const std::string name = is_address(weights) ? weights : fs::path(weights).filename().string();
    std::vector<const Entry*> readers = readers_of(catalogue, kind);
    std::erase_if(readers, [&](const Entry* entry) { return !matches(*entry, name); });
    return readers;
}

const Entry& choose_by_weights(const Catalogue& catalogue, Host host, std::string_view kind,
                               const std::string& weights) {
    if (!is_address(weights) && !fs::exists(weights)) throw InputError(fmt::format("{} does not exist", weights));
    std::vector<const Entry*> candidates = readers_of_name(catalogue, kind, weights);
    if (fs::is_directory(weights)) {
        candidates = readers_of(catalogue, kind);
        std::erase_if(candidates, [&](const Entry* entry) { return !matches_within(*entry, weights); });
    }
    std::string advice;
    for (const Entry* entry : candidates) {
        const std::string absent = how_to_get(entry->library);
        if (!absent.empty()) advice = absent;
        else if (candidates.size() == 1 || accepts(*entry, host, weights)) return *entry;
    }
    if (!advice.empty()) throw InputError(fmt::format("no installed plugin reads {}\n{}", weights, advice));

    if (fs::exists(fs::path(weights) / "records.jsonl") && fs::is_directory(fs::path(weights) / kind))
        throw InputError(
            fmt::format("{} holds a whole run\ndid you mean {}?", weights, (fs::path(weights) / kind).string()));
    std::string offers;
    for (const Entry* entry : readers_of(catalogue, kind))
        offers += fmt::format("\n{}: {} ({})", entry->name, entry->manifest["about"].value_or(""),
                              fmt::join(entry->manifest["files"].as<std::vector<std::string>>(), " "));
    throw InputError(fmt::format("no {} plugin recognises {}\nname one by `type`, or save the {} in a form that "
                                 "one of these reads:{}",
                                 kind, weights, kind, offers));
}

} // namespace fovea::kernel
