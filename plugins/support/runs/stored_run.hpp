// Another run's folder, for a task that starts from finished runs.
#pragma once

#include <fovea/run.hpp>

#include <set>

namespace fovea::runs {

/// The folders that a path with * and ? stands for. A part that exists as it is written is no pattern, so the folders
/// above may have brackets in their names.
std::set<std::filesystem::path> folders_matching(const std::filesystem::path& pattern);

/// The config.toml in a folder, or null if the folder holds no run.
Value config_of_run(const std::filesystem::path& folder);

/// The folder of a finished run, opened to be read.
class StoredRun {
public:
    /// Throws an InputError if the run is unfinished, damaged, or of a newer format.
    explicit StoredRun(const std::filesystem::path& folder);
    StoredRun(const StoredRun&) = delete;
    StoredRun& operator=(const StoredRun&) = delete;

    const Value& summary() const { return summary_; }
    /// It answers `find` and `each`, and nothing else.
    Run records() const { return Run(&run_); }

private:
    void read_records(const std::filesystem::path& file);

    Value summary_;
    std::map<std::string, Value> records_;
    fovea_run run_{};
};

} // namespace fovea::runs
