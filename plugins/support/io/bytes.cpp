#include "io/bytes.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace fovea::files {

std::string read_bytes(const std::filesystem::path& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure) throw InputError(fmt::format("cannot read {}: {}", path.string(), failure.message()));
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
    return bytes;
}

} // namespace fovea::files
