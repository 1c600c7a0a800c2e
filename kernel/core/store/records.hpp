#pragma once

#include "kernel/core/io/files.hpp"

#include <fovea/value.hpp>

#include <chrono>
#include <functional>
#include <mutex>

namespace fovea::kernel {

/// The format of the records that this release writes, and the newest that it reads.
inline constexpr int records_format = 1;

/// records.jsonl: a line `{"format": 1, ...}`, then a line `{"key": ..., "record": ...}` for each record.
/// Only the keys are held in memory. Any thread may use it.
class Records {
public:
    /// Opens the file or starts it. A last line that a crash tore is dropped.
    explicit Records(const std::filesystem::path& path);
    /// Those of the run in a folder, only to be read.
    static Records of_run(const std::filesystem::path& folder);

    void append(const std::string& key, const Value& record);
    std::optional<Value> find(const std::string& key) const;
    /// In the order of the keys.
    void each(const std::string& prefix, const std::function<void(const Value&)>& visit) const;
    std::size_t size() const;
    /// The keys in order, without the kernel's own, which start with "fovea/".
    std::vector<std::string> task_keys() const;

    /// Records how long one attempt at the run took.
    void add_attempt(double seconds);
    /// Of all attempts together.
    double seconds() const;

    /// Returns once every record is on the disk.
    void sync() const { file_.sync(); }

private:
    struct Span {
        std::size_t offset;
        std::size_t length;
    };

    Records(const std::filesystem::path& path, int flags);

    void index_lines();
    void write_line(const Value& line);
    Value read(Span span) const;

    std::filesystem::path path_;
    File file_;
    mutable std::mutex mutex_;
    std::map<std::string, Span> spans_;
    std::size_t end_ = 0;
    std::chrono::steady_clock::time_point synced_;
};

} // namespace fovea::kernel
