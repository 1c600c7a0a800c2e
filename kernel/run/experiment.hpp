#pragma once

#include "kernel/config/config.hpp"
#include "kernel/host/services.hpp"

#include <fovea/task.hpp>

namespace fovea::kernel {

/// The format of summary.json.
inline constexpr int summary_format = 1;

struct Outcome {
    Value summary;                ///< as in summary.json
    Value table;                  ///< a table block, for the terminal
    std::filesystem::path report; ///< empty if no reporter is installed
    bool complete = true;         ///< false if the run was interrupted
};

/// A config with its task created and prepared. Bad input shows here, before anything is written.
class Experiment {
public:
    Experiment(Services& services, Config config);

    /// What would run, in the task's words.
    const std::vector<std::string>& plan() const { return plan_; }
    /// What the task finds on a closer look at its data.
    std::vector<std::string> inspect() const { return task_->inspect(); }
    const Config& config() const { return config_; }

    /// Runs the task in `folder`, resuming what is there unless `fresh`, and writes the results.
    Outcome run(const std::filesystem::path& folder, bool fresh) const;

private:
    Services* services_;
    Config config_;
    std::chrono::steady_clock::time_point started_;
    std::optional<Task> task_;
    std::vector<std::string> plan_;
};

} // namespace fovea::kernel
