#pragma once

#include "weights/hub/client.hpp"

namespace fovea::hub {

/// A file that takes its name only when it is whole. Each has a name of its own until then, so that the shards
/// of a run can fill one cache at once.
class PendingFile {
public:
    explicit PendingFile(std::filesystem::path target);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return size_; }
    /// Replaces everything from `offset` on.
    void write(std::string_view bytes, std::uint64_t offset = 0);
    void commit() const { std::filesystem::rename(path_, target_); }

private:
    std::filesystem::path target_;
    std::filesystem::path path_;
    std::uint64_t size_ = 0;
};

/// Downloads `path` into `blob`, whose name is the hash that the bytes must have: SHA-256 if it has 64 digits, and
/// a git blob's SHA-1 if 40. A broken transfer goes on where it stopped. `name` is for messages.
void download(const Client& client, const std::string& path, const std::filesystem::path& blob,
              const std::string& name);

} // namespace fovea::hub
