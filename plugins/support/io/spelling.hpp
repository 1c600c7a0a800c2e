#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

namespace fovea::files {

/// The runs of letters in UTF-8 text that are long enough to be misspelt. A short one, as in "site B", is a code.
inline std::vector<std::string_view> words_of(std::string_view text) {
    const auto is_letter = [](unsigned char byte) { return byte > 0x7f || std::isalpha(byte) != 0; };
    const auto is_ascii = [](unsigned char byte) { return byte <= 0x7f; };
    std::vector<std::string_view> words;
    for (const auto* end = text.begin(); end != text.end();) {
        const auto* start = std::find_if(end, text.end(), is_letter);
        end = std::find_if_not(start, text.end(), is_letter);
        if (std::count_if(start, end, is_ascii) >= 3) words.emplace_back(start, end);
    }
    return words;
}

/// Whether one slip of the finger makes one word of the other: a letter added, lost, changed, or swapped with the next.
inline bool one_slip_apart(std::string_view a, std::string_view b) {
    if (a == b || std::max(a.size(), b.size()) < 4) return false;
    const auto [from_a, from_b] = std::ranges::mismatch(a, b);
    a = {from_a, a.end()};
    b = {from_b, b.end()};
    while (!a.empty() && !b.empty() && a.back() == b.back()) {
        a.remove_suffix(1);
        b.remove_suffix(1);
    }
    return (a.size() <= 1 && b.size() <= 1) || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

/// What `text` may have been meant as: each replaces one of its words with a `known` one that is a slip away.
template <class Words> std::vector<std::string> respellings(std::string_view text, const Words& known) {
    std::vector<std::string> found;
    for (const std::string_view word : words_of(text))
        for (const auto& other : known)
            if (one_slip_apart(word, other))
                found.push_back(std::string(text).replace(word.begin() - text.begin(), word.size(), other));
    return found;
}

} // namespace fovea::files
