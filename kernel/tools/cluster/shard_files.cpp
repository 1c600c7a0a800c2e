#include "kernel/tools/cluster/shard_files.hpp"

#include "kernel/core/config/toml.hpp"

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

bool is_run(const fs::path& folder) {
    return fs::is_directory(folder) && has_run_config(folder);
}

/// The files and sub-runs of a run. If a copy has lost the hidden journal, all that is there counts.
std::set<std::string> contents_of(const fs::path& folder) {
    std::set<std::string> names = read_journal(folder);
    if (!names.empty()) return names;
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
        const bool hidden = entry->path().filename().string().starts_with('.');
        const bool sub_run = is_run(entry->path());
        if (hidden || sub_run) entry.disable_recursion_pending();
        if (!hidden && (sub_run || entry->is_regular_file())) names.insert(entry->path().lexically_relative(folder));
    }
    return names;
}

/// Copies from one shard.
class Copier {
public:
    Copier(const StoredShard& shard, const Directory& out, Host host)
        : host_(host), old_root_(opening_of(shard.mark.directory)), new_root_(opening_of(out.path())) {}

    /// A name that is gone, such as a checkpoint's, is passed over.
    void copy(const fs::path& from, const std::string& name, Directory& to) const {
        host_.throw_if_cancelled();
        if (fs::is_regular_file(from / name)) to.write(name, read_file(from / name));
        else if (is_run(from / name)) copy_run(from / name, to.claim(name));
    }

private:
    /// How a path below `folder` starts in a config.
    static std::string opening_of(const fs::path& folder) {
        std::string quoted = inline_toml(folder.string());
        quoted.back() = '/';
        return quoted;
    }

    void copy_run(const fs::path& from, const fs::path& to) const {
        Directory directory(to);
        // A sub-run may read another, as an evaluation reads a fold's model. It must then read the copy.
        std::string config = read_file(from / "config.toml");
        for (std::size_t at = 0; (at = config.find(old_root_, at)) != std::string::npos; at += new_root_.size())
            config.replace(at, old_root_.size(), new_root_);
        directory.write("config.toml", config);
        for (const std::string& name : contents_of(from))
            if (name != "config.toml") copy(from, name, directory);
    }

    Host host_;
    std::string old_root_;
    std::string new_root_;
};

} // namespace

void copy_files(const std::vector<StoredShard>& shards, Directory& out, Host host) {
    std::set<std::string> taken(standard_files.begin(), standard_files.end());
    for (const StoredShard& shard : shards) {
        const Copier copier(shard, out, host);
        for (const std::string& name : contents_of(shard.folder))
            if (fs::exists(shard.folder / name) && taken.insert(name).second) copier.copy(shard.folder, name, out);
        host.progress("shards", shard.mark.shard.index + 1, shards.size());
    }
}

} // namespace fovea::kernel
