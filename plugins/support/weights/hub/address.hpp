#pragma once

#include <string>
#include <string_view>

namespace fovea::hub {

inline bool is_address(std::string_view text) {
    return text.starts_with("hf://");
}

/// hf://owner/name[@revision][/file], as huggingface_hub writes it, or with the revision last.
struct Address {
    /// Throws an InputError for anything else. Every part is safe to use as a relative path.
    explicit Address(const std::string& address);

    std::string text;
    std::string repository; ///< owner/name
    std::string file;       ///< empty unless one is named
    std::string revision = "main";
};

/// Whether the path is relative, and stays below the folder that it is added to.
bool stays_inside(std::string_view path);

} // namespace fovea::hub
