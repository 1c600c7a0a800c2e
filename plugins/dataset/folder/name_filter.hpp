#pragma once

#include "imaging/name_pattern.hpp"

#include <unordered_map>

namespace fovea::folder {

/// The patterns of `include` or `exclude`, which match files and the folders above them.
class NameFilter {
public:
    /// `key` is for messages.
    NameFilter(std::string key, const std::vector<std::string>& patterns, imaging::Formats formats);

    const std::string& key() const { return key_; }
    bool covers(const std::string& name) const { return !matches(name).empty(); }
    /// The patterns that cover none of the names.
    std::vector<std::string> unmatched(const std::vector<std::string>& names) const;
    /// Throws an InputError if one of these patterns is a slip away from covering a name that no other does,
    /// unless the `opposite` filter has that spelling.
    void refuse_misspelt(const std::vector<std::string>& patterns, std::vector<std::string> names,
                         const NameFilter& opposite) const;

private:
    /// Places in `texts_`.
    std::vector<std::size_t> matches(const std::string& name) const;

    std::string key_;
    std::vector<std::string> texts_;
    imaging::Formats formats_;
    /// A list of thousands of plain names is looked up, not tried in turn.
    std::unordered_multimap<std::string, std::size_t> plain_;
    std::vector<std::pair<imaging::NamePattern, std::size_t>> wild_;
};

} // namespace fovea::folder
