#include "imaging/formats.hpp"

#include "io/text.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace fovea::imaging {
namespace {

/// Images even if no decoder reads them, so that they are refused by name and not left out.
constexpr std::array other_images{"*.gif", "*.heic", "*.heif", "*.avif", "*.jp2", "*.j2k", "*.jxl"};

bool has_extension(std::string_view name, std::string_view pattern) {
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && pattern.starts_with('*') &&
           files::equal_ignoring_case(name.substr(dot), pattern.substr(1));
}

} // namespace

bool Formats::Signature::matches(std::string_view start) const {
    if (start.size() < end()) return false;
    for (std::size_t i = 0; i < bytes.size() / 2; ++i)
        if (const std::string_view wanted = std::string_view(bytes).substr(2 * i, 2);
            wanted != "??" && wanted != fmt::format("{:02x}", static_cast<unsigned char>(start[offset + i])))
            return false;
    return true;
}

bool Formats::Format::has_extension_of(std::string_view file) const {
    return std::ranges::any_of(files, [&](const std::string& pattern) { return has_extension(file, pattern); });
}

Formats::Formats(Host host) : formats_(host.plugins("decoder").as<std::vector<Format>>()) {}

std::vector<std::string> Formats::decoders() const {
    std::vector<std::string> names(formats_.size());
    std::ranges::transform(formats_, names.begin(), &Format::name);
    return names;
}

std::string Formats::decoder_of(std::string_view name, std::string_view bytes) const {
    std::string chosen;
    std::pair<std::size_t, bool> best;
    for (const Format& format : formats_) {
        const bool named = format.has_extension_of(name);
        if (named && format.signatures.empty()) return format.name;
        for (const Signature& signature : format.signatures)
            if (const std::pair match(signature.end(), named); match > best && signature.matches(bytes)) {
                best = match;
                chosen = format.name;
            }
    }
    return chosen;
}

std::string Formats::decoder_by_extension(std::string_view name) const {
    const auto found = std::ranges::find_if(formats_, [&](const Format& each) { return each.has_extension_of(name); });
    return found == formats_.end() ? "" : found->name;
}

std::string_view Formats::without_extension(std::string_view name) const {
    const bool known = !decoder_by_extension(name).empty() ||
                       std::ranges::any_of(other_images, [&](const char* each) { return has_extension(name, each); });
    return known ? name.substr(0, name.rfind('.')) : name;
}

std::string Formats::start_of(const std::filesystem::path& file) const {
    std::string start;
    for (const Format& format : formats_)
        for (const Signature& signature : format.signatures) start.resize(std::max(start.size(), signature.end()));
    start.resize(std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

} // namespace fovea::imaging
