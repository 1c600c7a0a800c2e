// The directory of a zip archive (PKWARE's APPNOTE, with zip64). libzip does not tell where an entry's bytes lie,
// and tensors are read in place.
#pragma once

#include <map>
#include <string_view>

namespace fovea::weights {

struct ZipEntry {
    std::string_view bytes;
    bool compressed = false;
};

inline bool is_zip(std::string_view bytes) {
    return bytes.starts_with("PK\3\4");
}

/// Views of `bytes`, by name. Throws an InputError if the archive is damaged.
std::map<std::string_view, ZipEntry> zip_entries(std::string_view bytes);

} // namespace fovea::weights
