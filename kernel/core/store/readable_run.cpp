#include "kernel/core/store/readable_run.hpp"

#include "kernel/core/store/directory.hpp"
#include "kernel/core/store/migration.hpp"

#include <fovea/grid.hpp>

#include <fmt/format.h>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

const Records& records_of(void* context) {
    return static_cast<ReadableRun*>(context)->records();
}

fovea_status refuse_to_write(const fovea_reply* reply) {
    reply->error(reply->context, "another run's folder can only be read");
    return FOVEA_FAILED;
}

/// So that two configs are equal whatever the order in which their keys were typed.
Value with_sorted_keys(const Value& value) {
    Value sorted = value.is_list() ? Value::list() : Value::table();
    if (value.is_list())
        for (const Value& item : value.items()) sorted.push(with_sorted_keys(item));
    else if (value.is_table())
        for (const auto& [key, item] : value.as<std::map<std::string, Value>>())
            sorted.append(key, with_sorted_keys(item));
    else return value;
    return sorted;
}

bool holds_run(const fs::path& folder) {
    return fs::exists(folder / "config.toml") && fs::exists(folder / "records.jsonl");
}

} // namespace

ReadableRun::ReadableRun(fs::path folder, bool writable)
    : folder_(std::move(folder)), records_(writable ? Records(folder_ / "records.jsonl") : Records::of_run(folder_)) {
    using detail::guard, detail::send;
    functions_.size = sizeof(fovea_run);
    functions_.context = this;
    functions_.directory = folder_.c_str();
    functions_.shards = 1;
    functions_.find = [](void* context, const char* key, const fovea_reply* reply) {
        return guard(reply, [&] {
            if (const std::optional<Value> record = records_of(context).find(key)) send(reply, *record);
        });
    };
    functions_.each = [](void* context, const char* prefix, const fovea_reply* reply) {
        return guard(reply, [&] { records_of(context).each(prefix, [&](const Value& each) { send(reply, each); }); });
    };
    functions_.append = functions_.run_config = [](void*, const char*, const fovea_value*, const fovea_reply* reply) {
        return refuse_to_write(reply);
    };
    functions_.write = [](void*, const char*, const void*, std::size_t, const fovea_reply* reply) {
        return refuse_to_write(reply);
    };
}

Value finished_summary(const fs::path& folder) {
    if (!holds_run(folder)) throw InputError(folder.string() + " holds no run\ngive a folder that `fovea run` wrote");
    Value summary = read_summary(folder);
    if (summary.has("shard"))
        throw InputError(folder.string() + " is one shard of a run\njoin the shards with `fovea merge`, and name only "
                                           "the folder that it writes");
    if (summary["complete"] != true)
        throw InputError(
            fmt::format("{0} is not finished\nthis resumes it: fovea run {0}/config.toml --out {0}", folder.string()));
    return summary;
}

Value open_finished_run(const fs::path& folder, const fovea_run** run) {
    const Value summary = run != nullptr ? finished_summary(folder) : Value();
    if (!holds_run(folder)) return {};
    Value files = Value::table({{"config", with_sorted_keys(read_config_file(folder / "config.toml").plain())}});
    if (run == nullptr) return files;
    if (files["config"].has(grid_section) && summary.has(grid_section))
        throw InputError(fmt::format("{0} is a grid of runs\nname the runs in it, as in {0}/*", folder.string()));
    *run = (new ReadableRun(fs::absolute(folder), false))->run().get();
    return files.set("summary", summary);
}

void close_finished_run(const fovea_run* run) {
    delete static_cast<ReadableRun*>(run->context);
}

} // namespace fovea::kernel
