#include "kernel/tools/cluster/submission.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/core/run/results.hpp"
#include "kernel/core/store/stored_config.hpp"

#include <fmt/ranges.h>

#include <thread>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

constexpr const char* shards_file = "shards.sh";
constexpr const char* merge_file = "merge.sh";
constexpr const char* shards_log = "shard-%a.log";
constexpr const char* merge_log = "merge.log";
/// What the queued jobs will do, which no shard's folder tells until they start.
constexpr const char* order_file = "order.json";
constexpr int order_format = 1;
constexpr const char* elsewhere = "choose another folder with --out, or cancel its jobs and delete it";

/// A script with a comment below its first line.
std::string with_command(std::string script, const std::vector<std::string>& options, const fs::path& file) {
    std::string command = "# sbatch";
    for (const std::string& option : options) command += ' ' + shell_word(option);
    return script.insert(script.find('\n') + 1, command + ' ' + shell_word(file.string()) + '\n');
}

} // namespace

Submission::Submission(Order order, const Catalogue& catalogue, const std::optional<slurm::Queue>& queue)
    : order_(std::move(order)) {
    std::set<int> queued;
    if (queue) {
        for (const slurm::Job& job : queue->jobs_of(order_.slurm_folder() / shards_file)) {
            arrays_.insert(job.id);
            queued.insert(job.task.value_or(-1));
        }
        for (const slurm::Job& job : queue->jobs_of(order_.slurm_folder() / merge_file)) merges_.insert(job.id);
    }
    refuse_another_order(catalogue);
    for (int index = 0; index < order_.shards; ++index) {
        if (queued.contains(index)) queued_.push_back(index);
        else (is_finished_shard(shard_folder(order_.out, index)) ? finished_ : wanted_).push_back(index);
    }
    // The shards may have been deleted after their merge, to save room.
    done_ = arrays_.empty() && merges_.empty() && read_summary(order_.out)["complete"] == true &&
            (wanted_.empty() || !fs::exists(shards_folder(order_.out)));
}

void Submission::refuse_another_order(const Catalogue& catalogue) const {
    const auto refuse_another_run = [&](const fs::path& folder, std::optional<Shard> shard) {
        refuse_foreign_files(folder);
        if (!has_run_config(folder)) return;
        refuse_another_config(folder, order_.config, catalogue, elsewhere);
        refuse_another_shard(folder, shard, elsewhere);
    };
    refuse_another_run(order_.out, std::nullopt);
    for (int index = 0; index < order_.shards; ++index)
        refuse_another_run(shard_folder(order_.out, index), Shard{index, order_.shards});

    const fs::path file = order_.slurm_folder() / order_file;
    if (!fs::exists(file)) return;
    const Value stored = read_stored(file, order_format);
    if (arrays_.empty()) return;
    const Config before = resolve_config(Node::of(stored["config"], {file.string(), {}}), catalogue, std::nullopt);
    std::optional<std::string> change = first_difference(stored["shards"], order_.shards, "--shards");
    if (!change) change = changed_setting(before, order_.config);
    if (change)
        throw InputError(fmt::format("job {} is at work on another config for {}: {}\n{}", *arrays_.begin(),
                                     order_.out.string(), *change, elsewhere));
}

std::vector<std::string> Submission::options(const std::string& log, const std::set<std::string>& after) const {
    std::string folder;
    for (const char c : order_.slurm_folder().string()) folder += c == '%' ? "%%" : std::string{c};
    std::vector<std::string> all;
    // Slurm's patterns cannot name such a folder; the logs then go where it puts them by default.
    if (folder.find('\\') == std::string::npos) all.push_back(fmt::format("--output={}/{}", folder, log));
    const std::vector<std::string>& given = log == merge_log ? order_.merge_options : order_.sbatch_options;
    all.insert(all.end(), given.begin(), given.end());
    // Not afterok: once a shard fails, that would wait for ever. The merge itself says which are unfinished.
    if (!after.empty()) all.push_back(fmt::format("--dependency=afterany:{}", fmt::join(after, ":")));
    return all;
}

std::string Submission::preview() const {
    const fs::path folder = order_.slurm_folder();
    if (wanted_.empty()) return with_command(merge_script(order_), options(merge_log), folder / merge_file);
    return with_command(shards_script(order_, wanted_), options(shards_log), folder / shards_file) + '\n' +
           with_command(merge_script(order_), options(merge_log, {"ARRAY_JOB"}), folder / merge_file);
}

std::vector<std::string> Submission::send(Directory& folder) const {
    std::vector<std::string> lines;
    if (!finished_.empty()) lines.push_back("finished shards: " + ranges_text(finished_));
    if (!queued_.empty())
        lines.push_back(
            fmt::format("queued or running shards: {} (job {})", ranges_text(queued_), fmt::join(arrays_, ", ")));

    const std::string merge = merge_script(order_);
    const fs::path merge_path = folder.path() / merge_file;
    if (wanted_.empty() && !merges_.empty() && fs::exists(merge_path) && read_file(merge_path) == merge) {
        lines.push_back(fmt::format("queued or running merge: job {}", fmt::join(merges_, ", ")));
        return lines;
    }
    const Value stored =
        Value::table({{"format", order_format}, {"shards", order_.shards}, {"config", order_.config.document}});
    folder.write(order_file, write_json(stored, 2) + '\n');
    // An earlier merge would not wait for the new shards. It goes first, so that one in the queue is always the latest.
    for (const std::string& id : merges_) slurm::cancel(id);

    std::set<std::string> after = arrays_;
    after.insert(merges_.begin(), merges_.end());
    if (!wanted_.empty()) {
        folder.write(shards_file, shards_script(order_, wanted_));
        const std::string id = slurm::submit(options(shards_log), folder.path() / shards_file);
        lines.push_back(fmt::format("submitted shards: {} (job {})", ranges_text(wanted_), id));
        after.insert(id);
    }
    folder.write(merge_file, merge);
    lines.push_back("submitted merge: job " + slurm::submit(options(merge_log, after), merge_path));
    return lines;
}

slurm::Queue settled_queue(const Order& order, Console& console) {
    using namespace std::chrono_literals;
    for (const auto deadline = std::chrono::steady_clock::now() + 2min;; std::this_thread::sleep_for(2s)) {
        slurm::Queue queue;
        std::vector<slurm::Job> jobs = queue.jobs_of(order.slurm_folder() / shards_file);
        std::ranges::copy(queue.jobs_of(order.slurm_folder() / merge_file), std::back_inserter(jobs));
        const auto ending = std::ranges::find(jobs, true, &slurm::Job::ending);
        if (ending == jobs.end()) return queue;
        if (std::chrono::steady_clock::now() > deadline)
            throw Error(
                fmt::format("a part of job {} is still ending\nsubmit again once it has left the queue", ending->id));
        console.note(fmt::format("waiting for a part of job {} to end", ending->id));
    }
}

} // namespace fovea::kernel
