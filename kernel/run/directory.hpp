#pragma once

#include "kernel/run/files.hpp"

#include <mutex>
#include <optional>
#include <set>

namespace fovea::kernel {

/// The first line of every config.toml that Fovea writes. It marks the folder as a run.
inline constexpr std::string_view config_heading = "# The config of a Fovea run, with every default filled in.\n";

/// A run's folder: locked against other runs, and with a journal of the files that Fovea wrote into it, so
/// that the user's own are never replaced or removed.
class Directory {
public:
    /// Creates the folder if it is missing.
    explicit Directory(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    /// Whether a run has been started here.
    bool started() const { return started_; }

    /// Writes a file atomically. Any thread may call it.
    void write(const std::string& name, std::string_view bytes);
    /// Notes a file, or a run in a sub-folder, as Fovea's. Returns its path, with the folders above it made.
    std::filesystem::path claim(const std::string& name);
    /// Whether `clear` would remove this file, or something from this folder within the run.
    bool wrote(const std::filesystem::path& path) const;
    /// Removes what Fovea wrote, and nothing else.
    void clear();

private:
    /// Throws if `name` leads outside the folder, by its own parts or through a link.
    std::filesystem::path inside(const std::string& name) const;

    std::filesystem::path path_;
    bool started_ = false;
    bool journal_lost_ = false; ///< as by `cp run/* copy`; then the files that the run writes again are its own
    std::optional<File> journal_;
    std::mutex mutex_;
    std::set<std::string> written_;
};

} // namespace fovea::kernel
