#include "kernel/tools/cluster/merge.hpp"

#include "kernel/core/store/protected_inputs.hpp"
#include "kernel/core/store/stored_config.hpp"
#include "kernel/tools/cluster/shard_files.hpp"

#include <fmt/format.h>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

void refuse_within_a_shard(const ShardSet& set, const fs::path& out) {
    const fs::path whole = fs::weakly_canonical(fs::absolute(out));
    for (const StoredShard& stored : set.shards)
        if (*whole.lexically_relative(fs::canonical(stored.folder)).begin() != "..")
            throw InputError(fmt::format("the merge would write into the shard {}\nchoose another folder with --out",
                                         stored.folder.string()));
}

/// Makes sure that what the directory holds may be replaced.
void make_ready(Directory& directory, const ShardSet& set, const Catalogue& catalogue, bool fresh) {
    for (const StoredShard& stored : set.shards)
        if (directory.wrote(stored.folder))
            throw InputError(fmt::format("the shard {} lies among the files of the run in {}\nchoose another folder "
                                         "with --out",
                                         stored.folder.string(), directory.path().string()));
    if (!fresh && directory.started()) {
        refuse_another_config(directory.path(), set.config, catalogue);
        set.refuse_other_inputs(directory.path(), elsewhere_or_fresh);
    }
    make_room(directory, set.config, {}, fresh);
    bind_to_shard(directory, std::nullopt);
}

void write_records(const ShardSet& set, Directory& directory) {
    const fs::path file = directory.claim("records.jsonl");
    fs::remove(partial_path(file));
    Records all(partial_path(file));
    for (const auto& [key, record] : set.shared) all.append(key, record);
    double seconds = 0;
    for (const StoredShard& stored : set.shards) {
        const Records own = Records::of_run(stored.folder);
        for (const std::string& key : own.task_keys())
            if (!set.shared.contains(key)) all.append(key, *own.find(key));
        Warnings::copy(own, all);
        seconds += own.seconds();
    }
    all.add_attempt(seconds);
    all.sync();
    fs::rename(partial_path(file), file);
}

Attempts effort_of(const ShardSet& set, Warnings& warnings) {
    Attempts attempts;
    const StoredShard& first = set.shards.front();
    for (const StoredShard& stored : set.shards) {
        const Value& versions = stored.summary["versions"];
        attempts.plugins.update(versions["plugins"]);
        attempts.threads = std::max(attempts.threads, stored.summary["timing"]["threads"].value_or(1));
        if (versions["fovea"] != first.summary["versions"]["fovea"])
            warnings.record("the shards were made by different releases of Fovea");
    }
    return attempts;
}

} // namespace

Outcome merge(Services& services, const ShardSet& set, const fs::path& out, bool fresh) {
    refuse_within_a_shard(set, out);
    const Task task(services.host(), set.config.task);
    const std::optional<Reporter> reporter = reporter_of(set.config, services.host());

    Directory directory(out);
    make_ready(directory, set, services.catalogue(), fresh);
    directory.write("config.toml", config_text(set.config));
    // The files go first, since a record vouches for those that it names.
    copy_files(set.shards, directory, services.host());
    write_records(set, directory);

    OpenRun open(directory, std::nullopt,
                 [](const fs::path&, const Value&) -> Value { throw Error("a merge cannot run a config"); });
    Warnings warnings(open.records(), {});
    Attempts attempts = effort_of(set, warnings);
    attempts.seconds = open.records().seconds();
    return write_results(services, set.config, task, reporter, open, attempts, warnings);
}

} // namespace fovea::kernel
