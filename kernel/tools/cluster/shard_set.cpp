#include "kernel/tools/cluster/shard_set.hpp"

#include "kernel/core/run/results.hpp"
#include "kernel/core/store/records.hpp"
#include "kernel/core/store/stored_config.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

constexpr const char* only_alike = "shards merge only if they are of one run; run the odd one again with --fresh";

StoredShard open_shard(const fs::path& folder) {
    if (const std::optional<ShardMark> mark = ShardMark::read(folder)) return {folder, *mark};
    if (!fs::exists(folder))
        throw InputError(folder.string() + " does not exist\nif its shard has not run, run it, or submit again");
    throw InputError(fmt::format("{} is no shard\n{}", folder.string(),
                                 fs::exists(shards_folder(folder))
                                     ? fmt::format("did you mean {}?", (shards_folder(folder) / "*").string())
                                     : "give the folders that `fovea run --shard I/N` wrote"));
}

std::vector<StoredShard> one_of_each(const std::vector<fs::path>& folders) {
    std::map<int, StoredShard> by_index;
    for (const fs::path& folder : folders) {
        const StoredShard stored = open_shard(folder);
        const Shard shard = stored.mark.shard;
        const StoredShard& other = by_index.empty() ? stored : by_index.begin()->second;
        if (shard.count != other.mark.shard.count)
            throw InputError(fmt::format("{} is shard {}, but {} is shard {}\n{}", other.folder.string(),
                                         other.mark.shard.text(), folder.string(), shard.text(), only_alike));
        if (const auto [first, unique] = by_index.emplace(shard.index, stored); !unique)
            throw InputError(fmt::format("shard {} is given twice, as {} and as {}\nleave out one of them",
                                         shard.text(), first->second.folder.string(), folder.string()));
    }
    const int count = by_index.begin()->second.mark.shard.count;
    std::vector<StoredShard> shards;
    std::vector<int> missing;
    for (int index = 0; index < count; ++index) {
        if (by_index.contains(index)) shards.push_back(by_index.at(index));
        else missing.push_back(index);
    }
    if (!missing.empty())
        throw InputError(fmt::format("missing from the {0} shards: {1}\ngive each one's folder; `fovea run` with "
                                     "--shard {2}/{0} makes the first of these",
                                     count, ranges_text(missing), missing.front()));
    return shards;
}

void refuse_unfinished(const std::vector<StoredShard>& shards) {
    std::vector<int> unfinished;
    for (const StoredShard& stored : shards)
        if (!is_finished_shard(stored.folder)) unfinished.push_back(stored.mark.shard.index);
    if (!unfinished.empty())
        throw InputError(fmt::format("unfinished among the {} shards: {}, the first in {}\nthe command that started a "
                                     "shard resumes it, and so does submitting again",
                                     shards.size(), ranges_text(unfinished),
                                     shards[unfinished.front()].folder.string()));
}

/// The config that covers every shard: one may have gone on past an unreadable image that no other met.
Config config_of_all(const std::vector<StoredShard>& shards, const std::optional<Config>& wanted,
                     const Catalogue& catalogue) {
    Config all = wanted ? *wanted : read_run_config(shards.front().folder, catalogue);
    const std::string first = wanted ? "the file of --config" : shards.front().folder.string();
    for (const StoredShard& stored : shards) {
        Config its = read_run_config(stored.folder, catalogue);
        if (!wanted && its.document["require"] != all.document["require"])
            throw InputError(fmt::format("{} and {} have different configs: their [[require]] differ\nname the config "
                                         "whose gates count with --config",
                                         first, stored.folder.string()));
        if (!changed_setting(its, all)) continue;
        const std::optional<std::string> change = changed_setting(all, its);
        if (change || wanted)
            throw InputError(fmt::format("the config differs between {} and {}: {}\n{}", first, stored.folder.string(),
                                         change.value_or("data.on_error is \"skip\" there"), only_alike));
        all = std::move(its);
    }
    return all;
}

void refuse_difference(const std::string& key, const fs::path& folder, const Value& record,
                       const fs::path& other_folder, const Value& other, std::string_view remedy) {
    if (const std::optional<std::string> difference = first_difference(record, other, key))
        throw InputError(fmt::format("the data or the weights differ between {} and {}: {}\n{}", folder.string(),
                                     other_folder.string(), *difference, remedy));
}

std::map<std::string, Value> shared_records(const std::vector<StoredShard>& shards) {
    std::map<std::string, Value> shared;
    std::unordered_map<std::string, const StoredShard*> first_with_key;
    // One file at a time: there may be more shards than a process can hold files open.
    for (const StoredShard& stored : shards) {
        const Records records = Records::of_run(stored.folder);
        for (const std::string& key : records.task_keys()) {
            const auto [first, unique] = first_with_key.emplace(key, &stored);
            if (unique) continue;
            const fs::path& earlier = first->second->folder;
            if (!shared.contains(key)) shared[key] = *Records::of_run(earlier).find(key);
            refuse_difference(key, earlier, shared[key], stored.folder, *records.find(key), only_alike);
        }
    }
    return shared;
}

} // namespace

ShardSet::ShardSet(const std::vector<fs::path>& folders, const std::optional<Config>& wanted,
                   const Catalogue& catalogue)
    : shards(one_of_each(folders)) {
    refuse_unfinished(shards);
    config = config_of_all(shards, wanted, catalogue);
    shared = shared_records(shards);
    for (StoredShard& stored : shards) stored.summary = read_summary(stored.folder);
}

void ShardSet::refuse_other_inputs(const fs::path& folder, std::string_view remedy) const {
    if (!fs::exists(folder / "records.jsonl")) return;
    const Records records = Records::of_run(folder);
    for (const auto& [key, record] : shared)
        if (const std::optional<Value> own = records.find(key))
            refuse_difference(key, folder, *own, shards.front().folder, record, remedy);
}

} // namespace fovea::kernel
