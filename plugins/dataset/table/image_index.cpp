#include "image_index.hpp"

#include "imaging/listing.hpp"
#include "io/tables/text.hpp"
#include "labels.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace fovea::label_table {
namespace {

using tables::folded;

/// Empty unless the text is all digits.
std::string number_key(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos) return {};
    return std::string(text.substr(std::min(text.find_first_not_of('0'), text.size() - 1)));
}

/// Without its first folder; empty if it has none.
std::string tail_of(const std::string& path) {
    const std::size_t slash = path.find('/');
    return slash == std::string::npos ? "" : path.substr(slash + 1);
}

} // namespace

ImageIndex::ImageIndex(std::filesystem::path folder, std::string pattern, imaging::Formats formats)
    : folder_(std::move(folder)), pattern_(std::move(pattern)), formats_(std::move(formats)),
      names_(imaging::list_images(folder_, formats_)) {
    if (const std::size_t at = pattern_.find("{name}"); at != std::string::npos) {
        pattern_.erase(at + 1, 4);
        drops_folders_ = true;
    }
    if (pattern_.find("{}") == std::string::npos)
        throw InputError(
            fmt::format("`image_name` is \"{}\", with no place for the id\nwrite it like \"{{}}_left\"", pattern_));
    if (names_.empty())
        throw InputError(
            fmt::format("there is no image in {}\npoint `images` at the folder of photographs", folder_.string()));
    const std::string root = (std::filesystem::absolute(folder_) / "").lexically_normal().parent_path().filename();
    for (std::size_t image = 0; image < names_.size(); ++image) {
        const std::string path = folded(root + '/' + std::string(formats_.without_extension(names_[image])));
        by_path_[path].push_back(image);
        for (std::string tail = path; !tail.empty(); tail = tail_of(tail)) by_tail_[tail].push_back(image);
        if (const std::string key = number_key(imaging::file_name(path)); !key.empty())
            by_number_[key].push_back(image);
    }
}

std::vector<std::size_t> ImageIndex::find(std::string_view id) const {
    if (drops_folders_) id.remove_prefix(id.find_last_of("/\\") + 1);
    if (id.empty()) return {};
    const auto named = [&](std::string_view text) {
        std::string name = std::string(pattern_).replace(pattern_.find("{}"), 2, text);
        std::ranges::replace(name, '\\', '/');
        return find_name(name.find('/') == std::string::npos ? name
                                                             : std::filesystem::path(name).lexically_normal().string());
    };
    std::vector<std::size_t> found = named(id);
    // An id may be written #7 or 7.0.
    const std::string_view plain = without_zero_fraction(id.substr(id.starts_with('#') ? 1 : 0));
    return found.empty() && plain != id ? named(plain) : found;
}

std::vector<std::size_t> ImageIndex::find_name(const std::string& name) const {
    const std::string key = folded(formats_.without_extension(name));
    if (by_tail_.contains(key)) return closest(by_tail_.at(key), name);
    // A path from another machine must end with all of the path here, so that test/1.png is not taken for train/1.png.
    for (std::string tail = tail_of(key); !tail.empty(); tail = tail_of(tail))
        if (by_path_.contains(tail)) return closest(by_path_.at(tail), name);
    const auto numbered = by_number_.find(number_key(key));
    return numbered == by_number_.end() ? std::vector<std::size_t>() : closest(numbered->second, name);
}

std::vector<std::size_t> ImageIndex::closest(std::vector<std::size_t> found, const std::string& name) const {
    const auto prefer = [&](const auto& better) {
        if (found.size() > 1 && std::ranges::any_of(found, better)) std::erase_if(found, std::not_fn(better));
    };
    const std::string_view file = imaging::file_name(name);
    prefer([&](std::size_t image) { return names_[image] == name; });
    prefer([&](std::size_t image) { return imaging::file_name(names_[image]) == file; });
    prefer([&](std::size_t image) { return folded(imaging::file_name(names_[image])) == folded(file); });
    prefer([&](std::size_t image) { return formats_.without_extension(names_[image]) == name; });
    return found;
}

} // namespace fovea::label_table
