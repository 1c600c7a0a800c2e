#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace fovea::files {

/// A digest that is fed piece by piece.
class Hash {
public:
    /// `algorithm` is "SHA256" or "SHA1".
    explicit Hash(const char* algorithm = "SHA256");

    Hash& add(std::string_view bytes);
    /// Reads it piece by piece. Throws an InputError that names it if it cannot.
    Hash& add_file(const std::filesystem::path& file);
    /// In lower-case hexadecimal. It ends the digest.
    std::string finish();

private:
    std::shared_ptr<void> context_;
};

inline std::string sha256(std::string_view bytes) {
    return Hash().add(bytes).finish();
}

} // namespace fovea::files
