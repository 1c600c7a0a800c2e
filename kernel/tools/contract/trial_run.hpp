#pragma once

#include "kernel/core/store/directory.hpp"
#include "kernel/tools/contract/test_host.hpp"

#include <fovea/abi/task.h>

namespace fovea::kernel::contract {

/// A `fovea_run` in a new scratch folder, whose records can be looked through and joined with another's.
class TrialRun {
public:
    explicit TrialRun(TestHost& test_host, std::uint32_t shard = 0, std::uint32_t shards = 1);
    TrialRun(const TrialRun&) = delete;
    TrialRun& operator=(const TrialRun&) = delete;

    const fovea_run* get() const { return &run_; }
    const Directory& directory() const { return directory_; }
    std::map<std::string, Value> records() const;

    /// Takes the other's records and files, except those that this one has already.
    void merge(const TrialRun& other);
    /// From now on, `append` and `write` fail.
    void fill_disk();

private:
    void append(const std::string& key, const Value& record);
    Value run_config(const std::string& name, const Value& config);

    TestHost* test_host_;
    Directory directory_;
    mutable std::mutex mutex_;
    std::map<std::string, Value> records_;
    fovea_run run_{};
};

} // namespace fovea::kernel::contract
