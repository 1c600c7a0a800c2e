#pragma once

#include "kernel/core/store/directory.hpp"
#include "kernel/tools/cluster/job_scripts.hpp"
#include "kernel/tools/cluster/slurm.hpp"
#include "kernel/tools/console.hpp"

namespace fovea::kernel {

/// What is left to do for an order, going by its folder and by Slurm's queue.
class Submission {
public:
    /// Only reads. Throws an InputError if the folder holds the work of another config or number of shards.
    /// Without a queue it takes no job to be in it.
    Submission(Order order, const Catalogue& catalogue, const std::optional<slurm::Queue>& queue);

    /// Whether the folder holds the results of the whole run.
    bool done() const { return done_; }

    /// The scripts, each with the command that would send it.
    std::string preview() const;
    /// Sends them, and returns lines that say where each shard stands. `folder` is the order's `slurm_folder`.
    std::vector<std::string> send(Directory& folder) const;

private:
    void refuse_another_order(const Catalogue& catalogue) const;
    /// Those of sbatch for a script that writes to this log, and waits for these jobs.
    std::vector<std::string> options(const std::string& log, const std::set<std::string>& after = {}) const;

    Order order_;
    std::vector<int> finished_;
    std::vector<int> queued_; ///< or running
    std::vector<int> wanted_;
    std::set<std::string> arrays_; ///< the jobs that hold the queued shards
    std::set<std::string> merges_;
    bool done_ = false;
};

/// The queue, once no job of the order is ending: a shard that was just cancelled still holds its folder.
slurm::Queue settled_queue(const Order& order, Console& console);

} // namespace fovea::kernel
