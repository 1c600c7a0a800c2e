#include "kernel/tools/cluster/slurm.hpp"

#include <fovea/error.hpp>

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace fovea::kernel::slurm {
namespace {

/// Without the user's filters for squeue and scancel, and without the size of a job that we may be running in.
std::vector<char*> environment() {
    std::vector<char*> kept;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (!text.starts_with("SQUEUE_") && !text.starts_with("SCANCEL_") && !text.starts_with("SLURM_CPUS_PER_TASK="))
            kept.push_back(*entry);
    }
    kept.push_back(nullptr);
    return kept;
}

/// The standard output of a command; nothing if it fails.
std::optional<std::string> output_of(std::vector<std::string> words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(fmt::format("cannot open a pipe: {}", std::strerror(errno)));
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    const int failure = ::posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environment().data());
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);

    std::string output;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = ::read(ends[0], chunk.data(), chunk.size())) > 0;)
        output.append(chunk.data(), count);
    ::close(ends[0]);
    if (failure != 0)
        throw InputError(
            fmt::format("cannot start {}: {}\nsubmit from a machine with Slurm's commands on PATH; without "
                        "Slurm, use `fovea run --shard` and `fovea merge`",
                        words[0], std::strerror(failure)));
    int status = 0;
    ::waitpid(child, &status, 0);
    return status == 0 ? std::optional(output) : std::nullopt;
}

std::string name_of(const std::string& option) {
    return option.substr(0, option.starts_with("--") ? option.find('=') : 2);
}

} // namespace

Queue::Queue() {
    const std::optional<std::string> listing = output_of(
        {"squeue", "--noheader", "--all", "--array", fmt::format("--user={}", ::getuid()), "--format=%i %T %o"});
    if (!listing) throw Error("squeue failed, so nothing was submitted\ntry again once Slurm answers");
    listing_ = *listing;
}

std::vector<Job> Queue::jobs_of(const std::filesystem::path& script) const {
    std::vector<Job> jobs;
    const std::string ending = ' ' + script.string() + '\n';
    for (std::size_t at = listing_.find(ending); at != std::string::npos; at = listing_.find(ending, at + 1)) {
        const std::size_t start = listing_.rfind('\n', at) + 1;
        std::istringstream fields(listing_.substr(start, at - start));
        std::string id;
        std::string state;
        fields >> id >> state;
        const std::size_t cut = id.find('_');
        jobs.push_back({id.substr(0, cut),
                        cut == std::string::npos ? std::nullopt : std::optional(std::stoi(id.substr(cut + 1))),
                        state == "COMPLETING"});
    }
    return jobs;
}

std::string submit(std::vector<std::string> options, const std::filesystem::path& script) {
    options.insert(options.begin(), {"sbatch", "--parsable"});
    options.push_back(script);
    const std::optional<std::string> answer = output_of(options);
    if (!answer)
        throw Error(
            fmt::format("sbatch did not accept {}\nmend what it says above, and submit again", script.string()));
    // The last line is "ID" or "ID;CLUSTER". A site's wrapper may print others before it.
    constexpr const char* digits = "0123456789";
    const std::size_t first = answer->find_first_of(digits, answer->rfind('\n', answer->size() - 2) + 1);
    if (first == std::string::npos)
        throw Error(fmt::format("sbatch gave no job id for {}\nit printed {:?}", script.string(), *answer));
    return answer->substr(first, answer->find_first_not_of(digits, first) - first);
}

void cancel(const std::string& id) {
    if (!output_of({"scancel", id})) throw Error(fmt::format("scancel {} failed\ncancel it, and submit again", id));
}

std::optional<int> array_limit() {
    try {
        const std::string config = output_of({"scontrol", "show", "config"}).value_or("");
        std::optional<int> limit;
        for (const std::string_view key : {"MaxArraySize", "max_array_tasks"}) {
            const std::size_t place = config.find(key);
            if (place == std::string::npos) continue;
            std::istringstream rest(config.substr(place + key.size()));
            char equals = 0;
            if (int value = 0; rest >> equals >> value) limit = std::min(limit.value_or(value), value);
        }
        return limit;
    } catch (const InputError&) {
        return std::nullopt; // a site may offer only sbatch and squeue
    }
}

std::vector<std::string> without_gpus(const std::vector<std::string>& options) {
    std::vector<std::string> kept;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const std::string name = name_of(options[i]);
        const bool for_gpus = name == "-G" || name.starts_with("--gres") || name.starts_with("--tres") ||
                              (name.starts_with("--") && name.find("gpu") != std::string::npos);
        if (!for_gpus) kept.push_back(options[i]);
        else if (options[i] == name) ++i; // its value is the next word
    }
    return kept;
}

void refuse_own_options(const std::vector<std::string>& options) {
    for (const std::string& option : options) {
        const std::string name = name_of(option);
        const char* advice = nullptr;
        if (name == "--array" || name == "-a") advice = "--shards makes the array, and --at-once limits how many run";
        if (name == "--clusters" || name == "--cluster" || name == "-M")
            advice = "set SLURM_CLUSTERS instead, which squeue reads too";
        if (name == "--wrap" || name == "--test-only") advice = "--dry-run prints the scripts, to be sent by hand";
        if (advice != nullptr)
            throw InputError(fmt::format("`fovea submit` cannot hand {} to sbatch\n{}", name, advice));
    }
}

} // namespace fovea::kernel::slurm
