#include "io/tables/text.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace fovea::tables {
namespace {

using namespace std::string_view_literals;

/// Blanks, line ends, the no-break spaces, the ideographic and the zero-width space, and the byte order mark.
constexpr std::array spaces{" "sv, "\t"sv, "\r"sv, "\n"sv, "\u00a0"sv, "\u202f"sv, "\u3000"sv, "\u200b"sv, "\ufeff"sv};

std::size_t leading_space(std::string_view text) {
    const auto* space = std::ranges::find_if(spaces, [&](std::string_view each) { return text.starts_with(each); });
    return space == spaces.end() ? 0 : space->size();
}

} // namespace

std::string_view trimmed(std::string_view text) {
    const auto plain = [](char letter) { return letter > ' ' && letter < '\x7f'; };
    if (text.empty() || (plain(text.front()) && plain(text.back()))) return text;
    while (const std::size_t size = leading_space(text)) text.remove_prefix(size);
    for (;;) {
        const auto* space = std::ranges::find_if(spaces, [&](std::string_view each) { return text.ends_with(each); });
        if (space == spaces.end()) return text;
        text.remove_suffix(space->size());
    }
}

std::string single_spaced(std::string_view text) {
    std::string result;
    for (text = trimmed(text); !text.empty();) {
        const std::size_t space = text.front() > ' ' && text.front() < '\x7f' ? 0 : leading_space(text);
        if (space == 0) result += text.front();
        else if (!result.ends_with(' ')) result += ' ';
        text.remove_prefix(std::max<std::size_t>(space, 1));
    }
    return result;
}

std::string folded(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(status);
    std::string result;
    icu::StringByteSink<std::string> sink(&result);
    if (folding != nullptr) folding->normalizeUTF8(0, single_spaced(text), sink, nullptr, status);
    if (U_FAILURE(status) != 0) throw Error(fmt::format("cannot normalise text: {}", u_errorName(status)));
    return result;
}

std::optional<double> number_in(std::string_view text) {
    constexpr std::string_view minus = "\u2212";
    std::string plain(text.substr(text.starts_with('+') ? 1 : 0));
    if (plain.starts_with(minus)) plain.replace(0, minus.size(), "-");
    std::ranges::replace(plain, ',', '.');
    double number = 0;
    const auto [end, failure] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
    if (failure != std::errc() || end != plain.data() + plain.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

std::string quoted_list(const std::vector<std::string>& names, std::size_t most) {
    std::string list;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) list += (i > 0 ? ", \"" : "\"") + names[i] + '"';
    return names.size() > most ? fmt::format("{} and {} more", list, names.size() - most) : list;
}

} // namespace fovea::tables
