#pragma once

#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

namespace fovea::kernel {

/// An open file. Each failure throws an error that names the file and the cause.
class File {
public:
    /// `flags` are those of open(2).
    File(std::filesystem::path path, int flags);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    void write(std::string_view bytes) const;
    std::string read(std::size_t offset, std::size_t count) const;
    void truncate(std::size_t size) const;
    /// Returns once the bytes are on the disk.
    void sync() const;
    /// False if another process holds the lock. It lasts until the file is closed or the process dies.
    bool try_lock() const;

private:
    [[noreturn]] void fail(const char* action) const;

    std::filesystem::path path_;
    int descriptor_;
};

/// At most `limit` bytes of a file or pipe. Throws an InputError if it cannot be read.
std::string read_file(const std::filesystem::path& path, std::size_t limit = std::numeric_limits<std::size_t>::max());

/// Where `write_atomically` keeps a file until it is whole.
std::filesystem::path partial_path(const std::filesystem::path& path);

/// A reader sees the old file or the new one, never a part, even after a power cut.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

} // namespace fovea::kernel
