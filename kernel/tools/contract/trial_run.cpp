#include "kernel/tools/contract/trial_run.hpp"

#include "kernel/core/io/json.hpp"
#include "kernel/core/run/experiment.hpp"
#include "kernel/tools/contract/stand_ins.hpp"

#include <algorithm>

namespace fovea::kernel::contract {
namespace fs = std::filesystem;
namespace {

TrialRun& run_of(void* context) {
    return *static_cast<TrialRun*>(context);
}

bool has_stand_in(const Value& config) {
    return config["type"] == stand_in_type || std::ranges::any_of(config.items(), has_stand_in);
}

} // namespace

TrialRun::TrialRun(TestHost& test_host, std::uint32_t shard, std::uint32_t shards)
    : test_host_(&test_host), directory_(test_host.fresh_path()) {
    using detail::copy, detail::guard, detail::send;
    run_.size = sizeof(fovea_run);
    run_.context = this;
    run_.directory = directory_.path().c_str();
    run_.shard = shard;
    run_.shards = shards;
    run_.append = [](void* context, const char* key, const fovea_value* record, const fovea_reply* reply) {
        return guard(reply, [&] { run_of(context).append(key, copy(*record)); });
    };
    run_.find = [](void* context, const char* key, const fovea_reply* reply) {
        return guard(reply, [&] {
            TrialRun& run = run_of(context);
            const std::scoped_lock lock(run.mutex_);
            if (run.records_.contains(key)) send(reply, run.records_.at(key));
        });
    };
    run_.each = [](void* context, const char* prefix, const fovea_reply* reply) {
        return guard(reply, [&] {
            for (const auto& [key, record] : run_of(context).records())
                if (key.starts_with(prefix)) send(reply, record);
        });
    };
    run_.write = [](void* context, const char* name, const void* bytes, std::size_t count, const fovea_reply* reply) {
        return guard(reply, [&] { run_of(context).directory_.write(name, {static_cast<const char*>(bytes), count}); });
    };
    run_.run_config = [](void* context, const char* name, const fovea_value* config, const fovea_reply* reply) {
        return guard(reply, [&] { send(reply, run_of(context).run_config(name, copy(*config))); });
    };
}

std::map<std::string, Value> TrialRun::records() const {
    const std::scoped_lock lock(mutex_);
    return records_;
}

void TrialRun::merge(const TrialRun& other) {
    records_.merge(other.records());
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(other.directory_.path())) {
        const fs::path name = file.path().lexically_relative(other.directory_.path());
        if (file.is_regular_file() && !fs::exists(directory_.path() / name)) directory_.write(name, read_file(file));
    }
}

void TrialRun::fill_disk() {
    run_.write = write_to_full_disk;
    run_.append = [](void* context, const char* key, const fovea_value* /*record*/, const fovea_reply* reply) {
        return write_to_full_disk(context, key, nullptr, 0, reply);
    };
}

void TrialRun::append(const std::string& key, const Value& record) {
    expect(!key.starts_with("fovea/"), "the key \"{}\" starts with fovea/, as only the host's may", key);
    const std::scoped_lock lock(mutex_);
    expect(records_.emplace(key, parse_json(write_json(record), key)).second,
           "it appends the key \"{}\" again; it must `find` a record before it does the work", key);
}

Value TrialRun::run_config(const std::string& name, const Value& config) {
    if (has_stand_in(config))
        throw InputError("the task runs a config of its own, where no stand-in can serve\n"
                         "name each plugin that it needs, as in data.type=NAME");
    const Node written = Node::of(config, {"", fs::current_path()});
    const Experiment experiment(*test_host_, resolve_config(written, test_host_->catalogue(), test_host_->host()));
    return experiment.run(directory_.claim(name), false).summary;
}

} // namespace fovea::kernel::contract
