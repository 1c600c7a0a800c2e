#include "kernel/core/io/files.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <functional>
#include <sys/file.h>
#include <unistd.h>

namespace fovea::kernel {

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail("open");
}

File::~File() {
    ::close(descriptor_);
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail("write");
        if (written > 0) bytes.remove_prefix(written);
    }
}

std::string File::read(std::size_t offset, std::size_t count) const {
    std::string bytes(count, '\0');
    if (::pread(descriptor_, bytes.data(), count, static_cast<off_t>(offset)) != std::ssize(bytes)) fail("read");
    return bytes;
}

void File::truncate(std::size_t size) const {
    if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("shorten");
}

void File::sync() const {
    if (::fdatasync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

bool File::try_lock() const {
    // Some cluster file systems have no locks. A run there goes ahead unguarded.
    return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::fail(const char* action) const {
    const bool full = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    throw Error(fmt::format("cannot {} {}: {}{}", action, path_.string(), std::strerror(errno),
                            full ? "\nmake room and run the same command again; it resumes" : ""));
}

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1U << 16U> chunk{};
    while (file && bytes.size() < limit) {
        file.read(chunk.data(), static_cast<std::streamsize>(std::min(chunk.size(), limit - bytes.size())));
        bytes.append(chunk.data(), file.gcount());
    }
    if (!file.is_open() || file.bad())
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
    return bytes;
}

std::filesystem::path partial_path(const std::filesystem::path& path) {
    // Named by a hash, since the name itself may already be as long as the file system allows.
    return path.parent_path() / fmt::format(".{:x}.part", std::hash<std::string>{}(path.filename().string()));
}

void write_atomically(const std::filesystem::path& path, std::string_view bytes) {
    const std::filesystem::path partial = partial_path(path);
    try {
        const File file(partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
        file.write(bytes);
        file.sync();
        std::filesystem::rename(partial, path);
    } catch (...) {
        ::unlink(partial.c_str());
        throw;
    }
}

} // namespace fovea::kernel
