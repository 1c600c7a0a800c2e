#pragma once

#include "kernel/run/directory.hpp"
#include "kernel/run/records.hpp"

#include <fovea/run.hpp>

namespace fovea::kernel {

/// The kernel's side of `fovea_run`.
class OpenRun {
public:
    /// Runs a config in a folder, and returns its summary.
    using RunConfig = std::function<Value(const std::filesystem::path&, const Value&)>;

    OpenRun(Directory& directory, RunConfig run_config);
    OpenRun(const OpenRun&) = delete;
    OpenRun& operator=(const OpenRun&) = delete;

    Run run() const { return Run(&run_); }
    Records& records() { return records_; }

private:
    Directory* directory_;
    Records records_;
    RunConfig run_config_;
    fovea_run run_;
};

} // namespace fovea::kernel
