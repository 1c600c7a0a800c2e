// The last step of a run, and of a merge: from records to summary.json and the report.
#pragma once

#include "kernel/core/config/config.hpp"
#include "kernel/core/host/services.hpp"
#include "kernel/core/run/gates.hpp"
#include "kernel/core/run/open_run.hpp"
#include "kernel/core/store/warnings.hpp"

#include <fovea/reporter.hpp>
#include <fovea/task.hpp>

namespace fovea::kernel {

struct Outcome {
    Value summary;                        ///< as in summary.json
    Value table;                          ///< a table block, for the terminal
    std::filesystem::path report;         ///< its name in the run directory; empty if no reporter is installed
    bool complete = true;                 ///< false if the run was interrupted
    std::vector<std::string> misses = {}; ///< of the gates, which judge only a whole, complete run
    std::string closing_note = {};
};

/// What the kernel knows of the work behind some records.
struct Attempts {
    bool complete = true;
    double seconds = 0;
    int threads = 1;
    Value plugins = Value::table(); ///< the versions of those that other processes used
};

/// The text of a run's config.toml.
std::string config_text(const Config& config);

/// The config's reporter, if one is installed.
std::optional<Reporter> reporter_of(const Config& config, Host host);

/// Has the task summarise the records, and writes the summary and the report. A text block whose role is "warning"
/// counts as one, like those given to the host.
Outcome write_results(Services& services, const Config& config, const Task& task,
                      const std::optional<Reporter>& reporter, const OpenRun& open, const Attempts& attempts,
                      Warnings& warnings);

} // namespace fovea::kernel
