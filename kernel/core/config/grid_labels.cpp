#include "kernel/core/config/grid_labels.hpp"

#include "kernel/core/config/toml.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>

namespace fovea::kernel {
namespace {

std::string label_of(const Value& value) {
    if (value.is_text()) return value.text();
    for (const char* key : {"name", "object", "weights", "path", "type"})
        if (value[key].is_text()) return value[key].text();
    if (!value.is_list()) return inline_toml(value);
    std::vector<std::string> items(value.size());
    std::ranges::transform(value.items(), items.begin(), label_of);
    return items.empty() ? "none" : fmt::to_string(fmt::join(items, "+"));
}

/// "a" and "b", for /runs/a/model and /runs/b/model.
std::vector<std::string> shortened(std::vector<std::string> labels) {
    std::vector<std::vector<std::string>> paths;
    paths.reserve(labels.size());
    for (const std::filesystem::path path : labels) paths.emplace_back(path.begin(), path.end());
    const auto ends_alike = [&](const auto& parts) { return parts.size() > 1 && parts.back() == paths[0].back(); };
    while (paths.size() > 1 && paths[0].size() > 1 && std::ranges::all_of(paths, ends_alike))
        for (auto& parts : paths) parts.pop_back();
    const std::size_t longest = std::ranges::max(paths, {}, &std::vector<std::string>::size).size();
    for (std::size_t kept = 1; kept <= longest; ++kept) {
        for (std::size_t i = 0; i < paths.size(); ++i)
            labels[i] = fmt::to_string(fmt::join(std::span(paths[i]).last(std::min(kept, paths[i].size())), "/"));
        if (all_differ(labels)) break;
    }
    return labels;
}

} // namespace

std::vector<std::string> labels_of(const std::vector<Value>& values) {
    std::vector<std::string> labels(values.size());
    std::ranges::transform(values, labels.begin(), label_of);
    labels = shortened(labels);
    if (!all_differ(labels)) std::ranges::transform(values, labels.begin(), inline_toml);
    return labels;
}

std::vector<std::string> as_folder_names(std::vector<std::string> labels) {
    constexpr std::size_t longest = 40;
    const auto needs_quotes = [](unsigned char c) {
        return c < 0x80 && std::isalnum(c) == 0 && c != '.' && c != '_' && c != '+';
    };
    for (std::string& label : labels) std::ranges::replace_if(label, needs_quotes, '-');
    if (!all_differ(labels) || std::ranges::max(labels, {}, &std::string::size).size() > longest)
        for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = std::to_string(i);
    return labels;
}

bool all_differ(std::vector<std::string> names) {
    for (std::string& name : names)
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return std::set(names.begin(), names.end()).size() == names.size();
}

} // namespace fovea::kernel
