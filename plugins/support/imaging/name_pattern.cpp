#include "imaging/name_pattern.hpp"

#include "imaging/listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace fovea::imaging {
namespace {

/// In bytes, of the first character of UTF-8 text.
std::size_t character_size(std::string_view text) {
    std::size_t size = 1;
    while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80U) ++size;
    return size;
}

bool matches(std::string_view pattern, std::string_view text, NamePattern::Fields& fields) {
    if (pattern.empty()) return text.empty();
    const std::size_t name_size = std::min(text.find('/'), text.size());
    if (pattern.starts_with("**/") && matches(pattern.substr(3), text, fields)) return true;
    if (pattern.front() == '*') {
        const bool deep = pattern.starts_with("**");
        for (std::size_t size = (deep ? text.size() : name_size) + 1; size-- > 0;)
            if (matches(pattern.substr(deep ? 2 : 1), text.substr(size), fields)) return true;
        return false;
    }
    if (pattern.front() == '{') {
        const std::size_t end = pattern.find('}');
        for (std::size_t size = 1; size <= name_size; ++size) {
            if (!matches(pattern.substr(end + 1), text.substr(size), fields)) continue;
            fields[std::string(pattern.substr(1, end - 1))] = text.substr(0, size);
            return true;
        }
        return false;
    }
    if (text.empty()) return false;
    if (pattern.front() == '?')
        return name_size > 0 && matches(pattern.substr(1), text.substr(character_size(text)), fields);
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return lower(pattern.front()) == lower(text.front()) && matches(pattern.substr(1), text.substr(1), fields);
}

} // namespace

NamePattern::NamePattern(std::string pattern, Formats formats)
    : pattern_(std::move(pattern)), formats_(std::move(formats)) {
    if (pattern_.ends_with('/')) pattern_.pop_back();
    for (std::size_t at = pattern_.find('{'); at != std::string::npos; at = pattern_.find('{', at + 1)) {
        const std::string_view rest = std::string_view(pattern_).substr(at);
        if (!rest.starts_with("{label}") && !rest.starts_with("{group}") && !rest.starts_with("{source}"))
            throw InputError(fmt::format(
                "the pattern \"{}\" has an unknown field\nuse {{label}}, {{group}} or {{source}}", pattern_));
    }
}

std::optional<NamePattern::Fields> NamePattern::match(std::string_view path) const {
    if (pattern_.find('/') == std::string::npos) path = file_name(path);
    Fields fields;
    if (matches(pattern_, formats_.without_extension(path), fields) || matches(pattern_, path, fields)) return fields;
    return std::nullopt;
}

bool NamePattern::covers(std::string_view path) const {
    const std::size_t slash = path.rfind('/');
    return match(path) || (slash != std::string_view::npos && covers(path.substr(0, slash)));
}

void read_names(std::vector<Item>& items, const std::string& pattern, const std::filesystem::path& folder,
                const Formats& formats) {
    const NamePattern reader(pattern, formats);
    bool matched = false;
    for (Item& item : items) {
        if (item.path.empty()) continue;
        auto fields = reader.match(item.name);
        if (!fields) {
            item.skipped = fmt::format("its name does not match the pattern \"{}\"", pattern);
            continue;
        }
        matched = true;
        if (fields->contains("label")) item.label = fields->at("label");
        if (fields->contains("group")) item.group = fields->at("group");
        if (fields->contains("source")) item.source = fields->at("source");
    }
    if (!matched)
        throw InputError(fmt::format("no image in {} matches the pattern \"{}\"\nit is matched with names such as {}",
                                     folder.string(), pattern, items.front().name));
}

} // namespace fovea::imaging
