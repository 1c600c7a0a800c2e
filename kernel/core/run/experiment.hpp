// The core's front door.
#pragma once

#include "kernel/core/run/results.hpp"

namespace fovea::kernel {

/// A config with its task created and prepared. Bad input shows here, before anything is written.
class Experiment {
public:
    Experiment(Services& services, Config config);

    /// What would run, in the task's words.
    const std::vector<std::string>& plan() const { return plan_; }
    /// What the task finds on a closer look at its data.
    std::vector<std::string> inspect() const { return task_->inspect(); }
    const Config& config() const { return config_; }

    /// Runs the task, or one shard of it, in `folder`, resuming what is there unless `fresh`, and writes the results.
    Outcome run(const std::filesystem::path& folder, bool fresh, std::optional<Shard> shard = {}) const;

private:
    Services* services_;
    Config config_;
    std::chrono::steady_clock::time_point started_;
    std::optional<Task> task_;
    std::vector<std::string> plan_;
    std::set<std::string> opening_warnings_;
};

struct RunRequest {
    Node config;
    std::filesystem::path folder;
    int threads = 1;
    bool fresh = false;
    std::optional<Shard> shard = {};
};

/// A whole run, from its config to its gates. If `stop` ends it early, it can be resumed. Runs in other folders may
/// go on in the same process meanwhile. Throws an InputError for what the user can mend.
Outcome run_experiment(const Catalogue& catalogue, const RunRequest& request, Observer& observer, std::stop_token stop);

} // namespace fovea::kernel
