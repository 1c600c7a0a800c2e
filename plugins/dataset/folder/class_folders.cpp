#include "class_folders.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

namespace fovea::folder {
namespace {

/// Such as "val", "train_images" and "b. Testing Set".
bool names_a_part(std::string folder) {
    static const std::set<std::string> parts{"train",      "training", "val",     "valid", "validation", "dev",
                                             "evaluation", "eval",     "holdout", "test",  "testing"};
    static const std::set<std::string> fillers{"set", "data", "images", "split"};
    std::ranges::transform(folder, folder.begin(), [](unsigned char byte) {
        return std::isalpha(byte) != 0 || byte > 0x7f ? static_cast<char>(std::tolower(byte)) : ' ';
    });
    bool found = false;
    std::istringstream words(folder);
    for (std::string word; words >> word;) {
        if (parts.contains(word)) found = true;
        else if (word.size() > 1 && !fillers.contains(word)) return false;
    }
    return found;
}

/// The folder at this depth of a path; empty if the file lies higher.
std::string folder_at(const std::string& path, int depth) {
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) return {};
    return depth == 0 ? path.substr(0, slash) : folder_at(path.substr(slash + 1), depth - 1);
}

std::set<std::string> folders_at(const std::vector<Item>& items, int depth) {
    std::set<std::string> folders;
    for (const Item& item : items) folders.insert(folder_at(item.name, depth));
    folders.erase("");
    return folders;
}

} // namespace

void label_by_folder(std::vector<Item>& items, const std::filesystem::path& root,
                     const std::map<std::string, std::string>& label_map, std::size_t strata, Host host) {
    const std::set<std::string> top = folders_at(items, 0);
    const auto parts = std::ranges::count_if(top, names_a_part);
    const bool mapped = std::ranges::any_of(label_map, [](const auto& entry) { return names_a_part(entry.first); });
    const bool split = strata == 0 && !mapped && (parts > 1 || (parts == 1 && top.size() == 1));
    if (split && top.size() > 1)
        host.warn(fmt::format("the folders in {} are the parts of a split, not classes, and all are used together: "
                              "{:.200}\npoint `path` at one of them; to take them for classes, set pattern = "
                              "\"{{label}}/**\"",
                              root.string(), fmt::to_string(fmt::join(top, ", "))));
    const int depth = split ? 1 : static_cast<int>(strata);
    if (folders_at(items, depth).empty()) return;
    for (Item& item : items) {
        item.label = folder_at(item.name, depth);
        if (item.label.empty())
            item.skipped = "it lies outside the class folders; move it into one, or set `labelled = false`";
    }
}

void strata_by_folder(std::vector<Item>& items, const std::vector<std::string>& strata) {
    for (Item& item : items)
        for (int depth = 0; const std::string& column : strata) {
            const std::string folder = folder_at(item.name, depth++);
            item.strata[column] = folder.empty() ? "unknown" : folder;
        }
}

} // namespace fovea::folder
