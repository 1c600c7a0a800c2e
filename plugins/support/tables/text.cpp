#include "tables/text.hpp"

#include <fovea/error.hpp>

#include <boost/locale/utf.hpp>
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
namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;

/// Blanks, line ends, the no-break spaces, the ideographic and the zero-width space, and the byte order mark.
constexpr std::array spaces{" "sv, "\t"sv, "\r"sv, "\n"sv, "\u00a0"sv, "\u202f"sv, "\u3000"sv, "\u200b"sv, "\ufeff"sv};

std::size_t leading_space(std::string_view text) {
    const auto* space = std::ranges::find_if(spaces, [&](std::string_view each) { return text.starts_with(each); });
    return space == spaces.end() ? 0 : space->size();
}

bool is_utf8(std::string_view bytes) {
    for (const auto* at = bytes.begin(); at != bytes.end();)
        if (!utf::is_valid_codepoint(Utf8::decode(at, bytes.end()))) return false;
    return true;
}

std::string from_utf16(std::string_view bytes, bool big_endian, const std::string& origin) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
    std::u16string units(bytes.size() / 2, 0);
    for (std::size_t i = 0; i < units.size(); ++i)
        units[i] = big_endian ? byte(2 * i) * 256 + byte(2 * i + 1) : byte(2 * i + 1) * 256 + byte(2 * i);
    std::string text;
    for (auto at = units.begin(); at != units.end();) {
        const utf::code_point letter = utf::utf_traits<char16_t>::decode(at, units.end());
        if (!utf::is_valid_codepoint(letter) || bytes.size() % 2 != 0)
            throw InputError(fmt::format("{}: its UTF-16 text is damaged\nsave it again as CSV UTF-8", origin));
        Utf8::encode(letter, std::back_inserter(text));
    }
    return text;
}

std::string from_windows_1252(std::string_view bytes) {
    // It differs from Latin-1 in 0x80..0x9f alone.
    constexpr std::u16string_view block = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
    std::string text;
    for (const unsigned char byte : bytes)
        Utf8::encode(byte >= 0x80 && byte < 0xa0 ? block[byte - 0x80] : byte, std::back_inserter(text));
    return text;
}

} // namespace

std::string to_utf8(std::string_view bytes, const std::string& origin) {
    if (bytes.starts_with("\xff\xfe")) return from_utf16(bytes.substr(2), false, origin);
    if (bytes.starts_with("\xfe\xff")) return from_utf16(bytes.substr(2), true, origin);
    // Without a mark, UTF-16 shows by the zero half of its first letters.
    if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] == 0 ? bytes[2] : bytes[3]) == 0)
        return from_utf16(bytes, bytes[0] == 0, origin);
    if (bytes.starts_with("\ufeff")) bytes.remove_prefix(3);
    return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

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
