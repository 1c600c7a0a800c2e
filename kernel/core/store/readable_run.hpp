#pragma once

#include "kernel/core/store/records.hpp"

#include <fovea/run.hpp>

namespace fovea::kernel {

/// The half of `fovea_run` that reads. Its other functions fail, unless a derived class replaces them.
class ReadableRun {
public:
    /// `writable` starts the records if there are none.
    ReadableRun(std::filesystem::path folder, bool writable);
    ReadableRun(const ReadableRun&) = delete;
    ReadableRun& operator=(const ReadableRun&) = delete;

    Run run() const { return Run(&functions_); }
    Records& records() { return records_; }

protected:
    /// Its `context` is this object.
    fovea_run& functions() { return functions_; }

private:
    std::filesystem::path folder_;
    Records records_;
    fovea_run functions_{};
};

/// The summary of a whole, finished run. Throws an InputError if the folder holds anything else.
Value finished_summary(const std::filesystem::path& folder);

/// `open_run` and `close_run` of `fovea_host`: the one way in which a plugin reads another run.
Value open_finished_run(const std::filesystem::path& folder, const fovea_run** run);
void close_finished_run(const fovea_run* run);

} // namespace fovea::kernel
