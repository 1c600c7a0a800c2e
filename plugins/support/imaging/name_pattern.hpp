#pragma once

#include "imaging/formats.hpp"

#include <fovea/dataset.hpp>

namespace fovea::imaging {

/// A pattern for paths, ignoring case. `*` stands for any text within a name, `**` for any text, `?` for one
/// character; `{label}`, `{group}` and `{source}` stand for the least text that fits, and keep it. A pattern
/// without a slash is for the last part of a path. An image's extension may be left out.
class NamePattern {
public:
    using Fields = std::map<std::string, std::string>;

    NamePattern(std::string pattern, Formats formats);

    std::optional<Fields> match(std::string_view path) const;
    /// Whether it matches the path, or a folder on the way to it.
    bool covers(std::string_view path) const;

private:
    std::string pattern_;
    Formats formats_;
};

/// Gives each image the fields that the pattern finds in its name, and marks those that do not match as skipped.
/// Throws an InputError if none in `folder` does.
void read_names(std::vector<Item>& items, const std::string& pattern, const std::filesystem::path& folder,
                const Formats& formats);

} // namespace fovea::imaging
