#include "imaging/masks.hpp"

#include "imaging/listing.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace fovea::imaging {
namespace {

std::string_view stem(std::string_view name) {
    return file_name(without_extension(name));
}

} // namespace

void attach_masks(std::vector<Item>& items, const std::filesystem::path& folder) {
    const std::string prefix = (folder / "").lexically_normal();
    std::erase_if(items, [&](const Item& item) {
        return std::filesystem::path(item.path).lexically_normal().string().starts_with(prefix);
    });

    const std::vector<std::string> masks = list_images(folder);
    std::unordered_multimap<std::string_view, std::string_view> by_path;
    std::unordered_multimap<std::string_view, std::string_view> by_stem;
    std::unordered_map<std::string_view, int> namesakes;
    for (const Item& item : items) ++namesakes[stem(item.name)];
    for (const std::string& mask : masks) by_path.emplace(without_extension(mask), mask);
    auto unclaimed = by_path;
    for (const Item& item : items) unclaimed.erase(without_extension(item.name));
    for (const auto& [path, mask] : unclaimed) by_stem.emplace(stem(mask), mask);

    bool any = false;
    for (Item& item : items) {
        const bool placed = by_path.contains(without_extension(item.name));
        const auto [first, last] =
            placed ? by_path.equal_range(without_extension(item.name)) : by_stem.equal_range(stem(item.name));
        if (first == last) continue;
        if (std::next(first) != last || (!placed && namesakes[stem(item.name)] > 1))
            throw InputError(fmt::format("it is not clear which mask in {} belongs to {}\ngive each image one mask, in "
                                         "sub-folders like those of the images",
                                         folder.string(), item.name));
        item.mask = folder / first->second;
        any = true;
    }
    if (!any)
        throw InputError(
            fmt::format("no mask in {} is named like an image\nthe mask of 01.jpg is 01.png, or has another extension",
                        folder.string()));
}

} // namespace fovea::imaging
