#pragma once

#include "imaging/formats.hpp"

#include <unordered_map>
#include <vector>

namespace fovea::label_table {

/// Finds the images of a folder by the ids that tables give them: with or without the extension and the folders, with
/// either slash, in any case, and as numbers that have lost or gained leading zeros.
class ImageIndex {
public:
    /// In `pattern`, `{}` stands for the id, or `{name}` for the id without its folders.
    ImageIndex(std::filesystem::path folder, std::string pattern, imaging::Formats formats);

    /// Positions in `names()`: none if the image is missing, and several if the id does not tell them apart.
    std::vector<std::size_t> find(std::string_view id) const;

    /// The same, for the last part of a path alone.
    std::vector<std::size_t> find_file_name(std::string_view id) const {
        return find(id.substr(id.find_last_of("/\\") + 1));
    }

    const std::filesystem::path& folder() const { return folder_; }
    const imaging::Formats& formats() const { return formats_; }
    const std::vector<std::string>& names() const { return names_; }

private:
    using Lookup = std::unordered_map<std::string, std::vector<std::size_t>>;

    std::vector<std::size_t> find_name(const std::string& name) const;
    std::vector<std::size_t> closest(std::vector<std::size_t> found, const std::string& name) const;

    std::filesystem::path folder_;
    std::string pattern_;
    bool drops_folders_ = false;
    imaging::Formats formats_;
    std::vector<std::string> names_;
    Lookup by_tail_;   ///< "c", "b/c" and "folder/b/c" for b/c.png
    Lookup by_path_;   ///< the last of those alone
    Lookup by_number_; ///< "7" for 007.png
};

} // namespace fovea::label_table
