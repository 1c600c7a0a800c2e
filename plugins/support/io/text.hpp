// Case, of ASCII letters alone. tables/text.hpp folds all of Unicode.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace fovea::files {

inline std::string lower_case(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b,
                              [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

} // namespace fovea::files
