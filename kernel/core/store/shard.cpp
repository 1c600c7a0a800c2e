#include "kernel/core/store/shard.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/core/store/records.hpp"

#include <fmt/ranges.h>

#include <charconv>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

/// -1 for anything but a whole number.
int number_in(std::string_view text) {
    int number = -1;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    return failure == std::errc() && end == text.data() + text.size() ? number : -1;
}

bool is_valid(Shard shard) {
    return shard.index >= 0 && shard.index < shard.count && shard.count <= Shard::most;
}

std::size_t task_records_in(const fs::path& folder) {
    return fs::exists(folder / "records.jsonl") ? Records::of_run(folder).task_keys().size() : 0;
}

std::optional<Shard> shard_in(const fs::path& folder) {
    const std::optional<ShardMark> mark = ShardMark::read(folder);
    return mark ? std::optional(mark->shard) : std::nullopt;
}

} // namespace

Shard Shard::parse(const std::string& text) {
    const std::size_t slash = text.find('/');
    const Shard shard{number_in(text.substr(0, slash)),
                      slash == std::string::npos ? -1 : number_in(text.substr(slash + 1))};
    if (!is_valid(shard))
        throw InputError(fmt::format("--shard must be I/N with I less than N, and N at most {}, not \"{}\"\n"
                                     "shards count from 0: three are 0/3, 1/3 and 2/3",
                                     most, text));
    return shard;
}

std::string Shard::text() const {
    return fmt::format("{}/{}", index, count);
}

std::optional<ShardMark> ShardMark::read(const fs::path& folder) {
    const fs::path file = folder / shard_file;
    if (!fs::exists(file)) return std::nullopt;
    const Value stored = read_stored(file, format);
    const auto whole = [&](const char* key) { return number_in(write_json(stored[key])); };
    ShardMark mark{{whole("index"), whole("count")}, {}};
    if (!is_valid(mark.shard) || !stored["directory"].is_text())
        throw InputError(file.string() + " is damaged\nrun that shard again with --fresh");
    mark.directory = stored["directory"].text();
    if (whole("records") >= 0) mark.records = whole("records");
    return mark;
}

void ShardMark::write(Directory& run) const {
    Value stored = Value::table({{"format", format}}).update(shard);
    stored.update(Value::table({{"directory", directory}, {"records", records}}));
    run.write(shard_file, write_json(stored, 2) + '\n');
}

void refuse_unshardable(const Config& config, const Catalogue& catalogue, int count) {
    const std::string& task = config.task["type"].text();
    std::vector<std::string> shardable = catalogue.names("task");
    std::erase_if(shardable,
                  [&](const std::string& name) { return catalogue.find("task", name)->manifest["shardable"] != true; });
    if (count > 1 && std::ranges::find(shardable, task) == shardable.end())
        throw InputError(fmt::format("task \"{}\" cannot be split into shards\nrun it whole; these tasks can be: {}",
                                     task, fmt::join(shardable, ", ")));
}

void refuse_another_shard(const fs::path& folder, std::optional<Shard> shard, std::string_view remedy) {
    const std::optional<Shard> held = shard_in(folder);
    // A start that was refused before any work binds nobody.
    if (held == shard || (!fs::exists(folder / "summary.json") && task_records_in(folder) == 0)) return;
    const auto name = [](std::optional<Shard> each) { return each ? "shard " + each->text() : "a whole run"; };
    throw InputError(fmt::format("{} holds {}, not {}\n{}", folder.string(), name(held), name(shard), remedy));
}

void bind_to_shard(Directory& directory, std::optional<Shard> shard) {
    if (shard_in(directory.path()) == shard) return;
    refuse_another_shard(directory.path(), shard, elsewhere_or_fresh);
    if (shard) ShardMark{*shard, directory.path().string()}.write(directory);
    else fs::remove(directory.claim(shard_file));
}

bool is_finished_shard(const fs::path& folder) {
    const std::optional<ShardMark> mark = ShardMark::read(folder);
    return mark && mark->records && read_summary(folder)["complete"] == true &&
           task_records_in(folder) >= *mark->records;
}

std::string ranges_text(const std::vector<int>& numbers) {
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        ranges.push_back(std::to_string(numbers[first]) + (last > first ? '-' + std::to_string(numbers[last]) : ""));
    }
    return fmt::to_string(fmt::join(ranges, ","));
}

} // namespace fovea::kernel
