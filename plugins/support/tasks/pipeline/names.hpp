#pragma once

#include "io/text.hpp"

#include <optional>
#include <vector>

namespace fovea::pipeline {

/// Labels and classes match by name, ignoring case.
inline bool same_name(std::string_view a, std::string_view b) {
    return files::equal_ignoring_case(a, b);
}

/// The place of `name` among `names`. An exact match wins over one in another case.
inline std::optional<std::size_t> find_name(const std::vector<std::string>& names, std::string_view name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end())
        found = std::ranges::find_if(names, [&](const auto& each) { return same_name(each, name); });
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

/// "1 image", "2 images".
inline std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace fovea::pipeline
