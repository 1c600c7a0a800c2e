#include "hub/address.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace fovea::hub {

Address::Address(const std::string& address) : text(address) {
    std::string_view path = std::string_view(address).substr(address.find("//") + 2);
    if (const std::size_t at = path.find('@'); at != std::string_view::npos) {
        revision = path.substr(at + 1);
        path = path.substr(0, at);
    }
    if (path.ends_with('/')) path.remove_suffix(1);
    const std::size_t first = path.find('/');
    repository = path.substr(0, path.find('/', first + 1));
    if (repository.size() < path.size()) file = path.substr(repository.size() + 1);
    if (first == std::string_view::npos || !stays_inside(path) || !stays_inside(revision))
        throw InputError(
            fmt::format("{} names no repository\nwrite hf://owner/name, then /file or @revision if need be", address));
}

bool stays_inside(std::string_view path) {
    const std::string parts = fmt::format("/{}/", path);
    return std::ranges::none_of(parts, [](unsigned char letter) { return letter < ' '; }) &&
           std::ranges::none_of(std::array{"//", "/./", "/../"},
                                [&](const char* part) { return parts.find(part) != std::string::npos; });
}

} // namespace fovea::hub
