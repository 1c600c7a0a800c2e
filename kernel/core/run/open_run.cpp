#include "kernel/core/run/open_run.hpp"

namespace fovea::kernel {
namespace {

OpenRun& run_of(void* context) {
    return static_cast<OpenRun&>(*static_cast<ReadableRun*>(context));
}

} // namespace

OpenRun::OpenRun(Directory& directory, std::optional<Shard> shard, RunConfig run_config)
    : ReadableRun(directory.claim("records.jsonl").parent_path(), true), directory_(&directory), shard_(shard),
      run_config_(std::move(run_config)) {
    using detail::copy, detail::guard, detail::send;
    fovea_run& table = functions();
    table.shard = shard.value_or(Shard{}).index;
    table.shards = shard.value_or(Shard{}).count;
    table.append = [](void* context, const char* key, const fovea_value* record, const fovea_reply* reply) {
        return guard(reply, [&] { run_of(context).records().append(key, copy(*record)); });
    };
    table.write = [](void* context, const char* name, const void* bytes, std::size_t count, const fovea_reply* reply) {
        return guard(reply, [&] { run_of(context).directory_->write(name, {static_cast<const char*>(bytes), count}); });
    };
    table.run_config = [](void* context, const char* name, const fovea_value* config, const fovea_reply* reply) {
        const OpenRun& open = run_of(context);
        return guard(reply, [&] { send(reply, open.run_config_(open.directory_->claim(name), copy(*config))); });
    };
}

} // namespace fovea::kernel
