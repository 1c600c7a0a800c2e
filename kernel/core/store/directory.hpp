#pragma once

#include "kernel/core/io/files.hpp"

#include <fovea/value.hpp>

#include <array>
#include <mutex>
#include <optional>
#include <set>

namespace fovea::kernel {

/// The first line of every config.toml that Fovea writes. It marks the folder as a run.
inline constexpr std::string_view config_heading = "# The config of a Fovea run, with every default filled in.\n";
inline constexpr int summary_format = 1;
/// Only a shard has this file.
inline constexpr const char* shard_file = "shard.json";
/// Fovea's in any run, even if the journal was lost in a copy. The config goes last, since it marks the run.
inline constexpr std::array standard_files{"records.jsonl", "summary.json", "images.csv",
                                           "report.html",   shard_file,     "config.toml"};
/// What to do about a folder that holds another run.
inline constexpr const char* elsewhere_or_fresh = "choose another folder with --out, or replace that run with --fresh";

/// Whether Fovea wrote this config file, or the folder's config.toml.
bool is_run_config(const std::filesystem::path& file);
bool has_run_config(const std::filesystem::path& folder);

/// The summary of the run in a folder; null if it has none.
Value read_summary(const std::filesystem::path& folder);

/// Throws an InputError if the folder has a file of the user's under a name that every run writes.
void refuse_foreign_files(const std::filesystem::path& folder);

/// The names of the files and sub-runs that Fovea wrote into a folder, which stays untouched. Some may be gone.
std::set<std::string> read_journal(const std::filesystem::path& folder);

/// A run's folder: locked against other runs, and with a journal of the files that Fovea wrote into it, so
/// that the user's own are never replaced or removed.
class Directory {
public:
    /// Creates the folder if it is missing.
    explicit Directory(const std::filesystem::path& path);

    const std::filesystem::path& path() const { return path_; }
    /// Whether a run has been started here.
    bool started() const { return started_; }
    /// Whether nothing in it is Fovea's.
    bool empty() const { return !started_ && written_.empty(); }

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
