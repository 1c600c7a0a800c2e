#pragma once

#include <fovea/host.hpp>
#include <fovea/record.hpp>

#include <filesystem>

namespace fovea::imaging {

/// Which files are images, and whose to decode, by the decoders' declarations; see <fovea/abi/decoder.h>.
class Formats {
public:
    explicit Formats(Host host);

    std::vector<std::string> decoders() const;
    /// Each is empty if there is none.
    std::string decoder_of(std::string_view name, std::string_view bytes) const;
    std::string decoder_by_extension(std::string_view name) const;

    /// A path without its extension, if that is an image's.
    std::string_view without_extension(std::string_view name) const;
    /// As much of a file as any signature needs; empty if it cannot be read.
    std::string start_of(const std::filesystem::path& file) const;
    bool starts_like_an_image(const std::filesystem::path& file) const {
        return !decoder_of({}, start_of(file)).empty();
    }

private:
    struct Signature {
        std::size_t offset = 0;
        std::string bytes;

        std::size_t end() const { return offset + bytes.size() / 2; }
        bool matches(std::string_view start) const;

        FOVEA_RECORD(Signature, offset, bytes)
    };

    struct Format {
        std::string name;
        std::vector<std::string> files;
        std::vector<Signature> signatures;

        bool has_extension_of(std::string_view file) const;

        FOVEA_RECORD(Format, name, files, signatures)
    };

    std::vector<Format> formats_;
};

} // namespace fovea::imaging
