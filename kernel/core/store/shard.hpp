#pragma once

#include "kernel/core/config/config.hpp"
#include "kernel/core/store/directory.hpp"

namespace fovea::kernel {

/// One of the parts in which a run's work is shared out.
struct Shard {
    static constexpr int most = 100'000;

    int index = 0;
    int count = 1;

    /// Reads "I/N", as typed after --shard.
    static Shard parse(const std::string& text);
    std::string text() const;

    Value to_value() const { return Value::table({{"index", index}, {"count", count}}); }
    bool operator==(const Shard&) const = default;
};

/// shard.json, by which a run directory remembers which shard it is.
struct ShardMark {
    static constexpr int format = 1;

    Shard shard;
    std::string directory; ///< where it ran; the configs of its sub-runs may point there
    /// How many records its task had made when it finished, so that a copy which was cut short shows.
    std::optional<std::size_t> records = {};

    /// Nothing if the folder is no shard.
    static std::optional<ShardMark> read(const std::filesystem::path& folder);
    void write(Directory& run) const;
};

/// Throws an InputError unless the config's task can be split into `count` parts.
void refuse_unshardable(const Config& config, const Catalogue& catalogue, int count);

/// Throws an InputError, ending in `remedy`, if the folder holds the work of anything but this shard, or this whole
/// run.
void refuse_another_shard(const std::filesystem::path& folder, std::optional<Shard> shard, std::string_view remedy);

/// Marks a directory as this shard, or as a whole run, unless it must be refused as another.
void bind_to_shard(Directory& directory, std::optional<Shard> shard);

/// Whether the folder holds a shard that has done all its work.
bool is_finished_shard(const std::filesystem::path& folder);

/// Where the shards of the run in `out` go, unless the user says otherwise.
inline std::filesystem::path shards_folder(const std::filesystem::path& out) {
    return out / "shards";
}

inline std::filesystem::path shard_folder(const std::filesystem::path& out, int index) {
    return shards_folder(out) / std::to_string(index);
}

/// Ascending numbers in brief, as Slurm reads them too: "0-3,7".
std::string ranges_text(const std::vector<int>& numbers);

} // namespace fovea::kernel
