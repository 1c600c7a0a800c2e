// `fovea merge` and `fovea submit`.
#include "kernel/core/run/experiment.hpp"
#include "kernel/core/store/migration.hpp"
#include "kernel/tools/cli/conclusion.hpp"
#include "kernel/tools/cluster/merge.hpp"
#include "kernel/tools/cluster/submission.hpp"
#include "kernel/tools/process.hpp"

#include <fmt/format.h>

#include <iostream>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

int merge_command(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    if (arguments.out.empty()) throw InputError("`fovea merge` needs --out DIR\nit names the folder of the whole run");
    std::vector<fs::path> folders(arguments.words.begin(), arguments.words.end());
    // The second time, a pattern such as runs/* matches the merged run too.
    std::erase_if(folders, [&](const fs::path& folder) {
        std::error_code missing;
        return fs::equivalent(folder, arguments.out, missing) && !ShardMark::read(folder);
    });
    if (folders.empty()) folders.emplace_back(arguments.out); // to be refused as no shard

    Services services(catalogue, console, arguments.threads, catch_interrupts());
    std::optional<Config> wanted;
    if (!arguments.config.empty())
        wanted =
            resolve_config(continuing(read_config_file(arguments.config), folders.front()), catalogue, services.host());
    const ShardSet set(folders, wanted, catalogue);
    return conclude(arguments, arguments.out, merge(services, set, arguments.out, arguments.fresh), console);
}

/// The folders searched before the installed one, so that the jobs find the same plugins in any environment.
std::vector<fs::path> own_plugin_dirs(const Arguments& arguments) {
    std::vector<fs::path> folders = search_path(arguments.plugin_dirs);
    folders.pop_back();
    std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
    for (fs::path& folder : folders) folder = fs::absolute(folder);
    return folders;
}

void check_array_size(const Arguments& arguments, Console& console) {
    const std::optional<int> limit = arguments.dry_run ? std::nullopt : slurm::array_limit();
    if (limit && arguments.shards > *limit)
        throw InputError(fmt::format("this cluster's MaxArraySize allows {} shards, not {}\nlower --shards", *limit,
                                     arguments.shards));
    if (!limit && arguments.shards > slurm::default_array_limit)
        console.warn(fmt::format("Slurm refuses over {} shards unless the cluster's MaxArraySize was raised",
                                 slurm::default_array_limit));
}

/// Checks all that was typed, as `fovea run` would before its work.
Order read_order(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    if (arguments.shards < 1 || arguments.shards > Shard::most)
        throw InputError(fmt::format("`fovea submit` needs --shards N, from 1 to {}", Shard::most));
    if (arguments.at_once < 0) throw InputError("--at-once must not be negative");
    if (arguments.out.empty())
        throw InputError("`fovea submit` needs --out DIR\nit names a folder that every node can write to");
    slurm::refuse_own_options(arguments.passed_on);
    slurm::refuse_own_options(arguments.merge_options);
    check_array_size(arguments, console);
    // A merge runs no model.
    std::vector<std::string> merge_options = slurm::without_gpus(arguments.passed_on);
    merge_options.insert(merge_options.end(), arguments.merge_options.begin(), arguments.merge_options.end());

    Services services(catalogue, console, arguments.threads);
    const Node written = continuing(read_config(arguments), shard_folder(arguments.out, 0));
    const Config config = resolve_config(written, catalogue, services.host());
    refuse_unshardable(config, catalogue, arguments.shards);
    if (!arguments.no_data) {
        const Experiment experiment(services, config);
        for (const std::string& line : experiment.plan()) console.note(line);
    }
    for (const std::string& warning : config.unused) console.warn(warning);
    console.clear();
    // One spelling of the folder, since jobs are known by the path of their script.
    const fs::path out = fs::weakly_canonical(fs::absolute(arguments.out));
    return {config,
            out.has_filename() ? out : out.parent_path(),
            arguments.shards,
            arguments.at_once,
            own_plugin_dirs(arguments),
            arguments.passed_on,
            merge_options};
}

int submit_command(const Arguments& arguments, const Catalogue& catalogue, Console& console) {
    const Order order = read_order(arguments, catalogue, console);
    // A first look, by the folder alone, so that its refusals and a dry run write nothing.
    if (const Submission draft(order, catalogue, std::nullopt); arguments.dry_run) {
        std::cout << (draft.done() ? "# The run is finished; there is nothing to submit.\n" : draft.preview());
        return exit_status::done;
    }
    // Its lock keeps two submissions from sending the same shards.
    Directory folder(order.slurm_folder());
    const Submission submission(order, catalogue, settled_queue(order, console));
    if (submission.done()) {
        std::cout << "The run in " << printable(arguments.out) << " is finished; there is nothing to submit.\n";
        return report_misses(misses_of(judge_run(order.config, order.out, read_summary(order.out))), console);
    }
    for (const std::string& line : submission.send(folder)) std::cout << line << '\n';
    std::cout << "The results will be in " << printable(arguments.out) << ", and the jobs' logs in its folder slurm.\n";
    return exit_status::done;
}

} // namespace

std::vector<Command> cluster_commands() {
    return {{"submit",
             "CONFIG [key=value ...] --shards N --out DIR [-- sbatch options]",
             "Send the unfinished shards to Slurm, and their merge",
             {"shards", "out", "at-once", "merge-option", "dry-run", "no-data", "quiet", "--"},
             1,
             Command::any,
             submit_command},
            {"merge",
             "DIR... --out DIR",
             "Join the shards of a run into its results",
             {"out", "config", "threads", "fresh", "quiet", "json"},
             1,
             Command::any,
             merge_command}};
}

} // namespace fovea::kernel
