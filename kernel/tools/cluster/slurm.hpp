// Slurm's commands, as they are found on PATH. Their own complaints go to standard error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace fovea::kernel::slurm {

/// A job, or one task of a job array, that has not ended.
struct Job {
    std::string id;          ///< for a task, its array's
    std::optional<int> task; ///< its number in the array
    bool ending = false;     ///< it is over or cancelled, but may still hold its files
};

/// The user's jobs. Finding them by their script needs no list of ids, which a crash could leave out of date.
class Queue {
public:
    /// Asks `squeue`.
    Queue();

    std::vector<Job> jobs_of(const std::filesystem::path& script) const;

private:
    std::string listing_;
};

/// Runs `sbatch`, and returns the job's id.
std::string submit(std::vector<std::string> options, const std::filesystem::path& script);

void cancel(const std::string& id);

inline constexpr int default_array_limit = 1001;

/// The most tasks that an array may have, if `scontrol` tells.
std::optional<int> array_limit();

/// Those options of sbatch that do not ask for GPUs or other generic resources.
std::vector<std::string> without_gpus(const std::vector<std::string>& options);

/// Throws an InputError at an option of sbatch that would break a submission of shards.
void refuse_own_options(const std::vector<std::string>& options);

} // namespace fovea::kernel::slurm
