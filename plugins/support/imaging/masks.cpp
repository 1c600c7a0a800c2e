#include "imaging/masks.hpp"

#include "imaging/listing.hpp"

#include <fmt/ranges.h>

#include <set>
#include <unordered_map>
#include <unordered_set>

namespace fovea::imaging {
namespace {

std::string_view stem(std::string_view name, const Formats& formats) {
    return file_name(formats.without_extension(name));
}

/// Such as "{}_EX" for the mask 01_EX and the image 01. The image with the longest name wins; empty if there is none.
std::string pattern_of(std::string_view mask, const std::unordered_set<std::string_view>& images) {
    if (images.contains(mask)) return "{}";
    const auto parts = [](char letter) { return std::string_view("_-. ").find(letter) != std::string_view::npos; };
    for (std::size_t size = mask.size(); size-- > 1;) {
        const std::size_t rest = mask.size() - size;
        if (parts(mask[size]) && images.contains(mask.substr(0, size))) return fmt::format("{{}}{}", mask.substr(size));
        if (parts(mask[rest - 1]) && images.contains(mask.substr(rest)))
            return fmt::format("{}{{}}", mask.substr(0, rest));
    }
    return {};
}

std::string find_pattern(const std::vector<Item>& items, const std::vector<std::string>& masks,
                         const std::filesystem::path& folder, const Formats& formats, Host host) {
    std::unordered_set<std::string_view> images;
    for (const Item& item : items) images.insert(stem(item.name, formats));
    std::set<std::string> patterns;
    for (const std::string& mask : masks) patterns.insert(pattern_of(stem(mask, formats), images));
    patterns.erase("");
    if (patterns.empty() || patterns.contains("{}")) return "{}";
    if (patterns.size() > 1)
        throw InputError(fmt::format("{} holds masks of several kinds: {:.200}\nchoose one, as in mask_name = \"{}\"",
                                     folder.string(), fmt::to_string(fmt::join(patterns, ", ")), *patterns.begin()));
    host.note(fmt::format("the masks in {} are named {}", folder.string(), *patterns.begin()));
    return *patterns.begin();
}

/// For each mask that fits the pattern: the path of its image, without the extension, and its own.
std::multimap<std::string, std::string_view> by_image(const std::vector<std::string>& masks, std::string_view pattern,
                                                      const Formats& formats) {
    const std::size_t place = pattern.find("{}");
    if (place == std::string_view::npos)
        throw InputError(fmt::format(
            "`mask_name` is \"{}\", with no place for the image's name\nwrite it like \"{{}}_EX\"", pattern));
    const std::string_view before = pattern.substr(0, place);
    const std::string_view after = formats.without_extension(pattern).substr(place + 2);
    std::multimap<std::string, std::string_view> found;
    for (const std::string& mask : masks) {
        const std::string_view name = stem(mask, formats);
        if (!name.starts_with(before) || !name.substr(before.size()).ends_with(after)) continue;
        found.emplace(mask.substr(0, mask.size() - file_name(mask).size())
                          .append(name.substr(before.size(), name.size() - before.size() - after.size())),
                      mask);
    }
    return found;
}

} // namespace

void attach_masks(std::vector<Item>& items, const MaskOptions& options, Host host) {
    const std::filesystem::path& folder = options.masks;
    if (folder.empty() && !options.mask_name.empty())
        throw InputError("`mask_name` is given without `masks`\nname the folder of masks too");
    if (folder.empty()) return;
    const std::string prefix = (folder / "").lexically_normal();
    std::erase_if(items, [&](const Item& item) {
        return std::filesystem::path(item.path).lexically_normal().string().starts_with(prefix);
    });

    const Formats formats(host);
    const std::vector<std::string> files = list_images(folder, formats);
    const auto masks = by_image(
        files, options.mask_name.empty() ? find_pattern(items, files, folder, formats, host) : options.mask_name,
        formats);
    std::unordered_multimap<std::string_view, std::string_view> by_path;
    std::unordered_multimap<std::string_view, std::string_view> by_stem;
    std::unordered_map<std::string_view, int> namesakes;
    for (const Item& item : items) ++namesakes[stem(item.name, formats)];
    by_path.insert(masks.begin(), masks.end());
    auto unclaimed = by_path;
    for (const Item& item : items) unclaimed.erase(formats.without_extension(item.name));
    for (const auto& [path, mask] : unclaimed) by_stem.emplace(file_name(path), mask);

    bool any = false;
    for (Item& item : items) {
        const bool placed = by_path.contains(formats.without_extension(item.name));
        const auto [first, last] = placed ? by_path.equal_range(formats.without_extension(item.name))
                                          : by_stem.equal_range(stem(item.name, formats));
        if (first == last) continue;
        if (std::next(first) != last || (!placed && namesakes[stem(item.name, formats)] > 1))
            throw InputError(fmt::format("it is not clear which mask in {} belongs to {}\ngive each image one mask, in "
                                         "sub-folders like those of the images",
                                         folder.string(), item.name));
        item.mask = folder / first->second;
        any = true;
    }
    if (!any)
        throw InputError(fmt::format("no mask in {} is named like an image\nthe mask of 01.jpg is 01.png or 01_EX.tif; "
                                     "for other names, set `mask_name`",
                                     folder.string()));
}

} // namespace fovea::imaging
