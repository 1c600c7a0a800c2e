#include "weights/hub/address.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace fovea::hub {

namespace {

/// The length of the revision in what follows an @. A branch may have slashes too, so the rest is taken for a file only
/// if it ends like one.
std::size_t revision_length(std::string_view text) {
    const std::string extension = std::filesystem::path(text).extension();
    if (extension.size() < 2 || std::isalpha(static_cast<unsigned char>(extension[1])) == 0) return text.size();
    std::size_t start = 0;
    for (const std::string_view special : {"refs/pr/", "refs/convert/"})
        if (text.starts_with(special)) start = special.size();
    return std::min(text.find('/', start), text.size());
}

} // namespace

Address::Address(const std::string& address) : text(address) {
    std::string path = address.substr(address.find("//") + 2);
    if (const std::size_t at = path.find('@'); at != std::string::npos) {
        const std::string rest = path.substr(at + 1);
        path.erase(at);
        revision = rest.substr(0, std::ranges::count(path, '/') > 1 ? rest.size() : revision_length(rest));
        path += rest.substr(revision.size());
        for (std::size_t slash = 0; (slash = revision.find("%2F")) != std::string::npos;)
            revision.replace(slash, 3, "/");
    }
    if (path.ends_with('/')) path.pop_back();
    const std::size_t first = path.find('/');
    repository = path.substr(0, path.find('/', first + 1));
    if (repository.size() < path.size()) file = path.substr(repository.size() + 1);
    if (first == std::string::npos || !stays_inside(path) || !stays_inside(revision))
        throw InputError(
            fmt::format("{} names no repository\nwrite hf://owner/name, then @revision or /file if need be", address));
}

bool stays_inside(std::string_view path) {
    const std::string parts = fmt::format("/{}/", path);
    return std::ranges::none_of(parts, [](unsigned char letter) { return letter < ' '; }) &&
           std::ranges::none_of(std::array{"//", "/./", "/../"},
                                [&](const char* part) { return parts.find(part) != std::string::npos; });
}

} // namespace fovea::hub
