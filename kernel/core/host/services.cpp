#include "kernel/core/host/services.hpp"

#include "kernel/core/plugins/library.hpp"
#include "kernel/core/store/protected_inputs.hpp"
#include "kernel/core/store/readable_run.hpp"

#include <fovea/shared_options.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace fovea::kernel {
namespace {

Services& services_of(void* context) {
    return *static_cast<Services*>(context);
}

} // namespace

Services::Services(const Catalogue& catalogue, Observer& observer, int threads, std::stop_token stop)
    : catalogue_(&catalogue), observer_(&observer), stop_(std::move(stop)), pool_(threads), host_{} {
    host_.size = sizeof(fovea_host);
    host_.context = this;
    host_.create = [](void* context, const char* kind, const fovea_value* table, fovea_instance* created,
                      const fovea_reply* reply) {
        return detail::guard(
            reply, [&] { detail::send(reply, services_of(context).create(kind, detail::copy(*table), *created)); });
    };
    host_.log = [](void* context, std::int32_t level, const char* message) {
        if (level == FOVEA_LOG_NOTE) services_of(context).observer().note(message);
        else services_of(context).warn(message);
    };
    host_.progress = [](void* context, const char* unit, std::int64_t done, std::int64_t total, const char* note) {
        services_of(context).observer().progress(unit, done, total, note);
    };
    host_.cancelled = [](void* context) -> std::int32_t { return services_of(context).stop_.stop_requested() ? 1 : 0; };
    host_.threads = [](void* context) -> std::int32_t { return services_of(context).pool_.threads(); };
    host_.parallel_for = [](void* context, std::int64_t count, void (*body)(void*, std::int64_t), void* argument) {
        services_of(context).pool_.parallel_for(count, [&](std::int64_t index) { body(argument, index); });
    };
    host_.depend_on = [](void* context, const char* file) { services_of(context).depend_on(file); };
    host_.plugins = [](void* context, const char* kind, const fovea_reply* reply) {
        return detail::guard(reply, [&] { detail::send(reply, services_of(context).catalogue().manifests(kind)); });
    };
    host_.open_run = [](void* context, const char* folder, const fovea_run** run, const fovea_reply* reply) {
        return detail::guard(reply, [&] {
            if (run != nullptr) services_of(context).protect(folder);
            detail::send(reply, open_finished_run(folder, run));
        });
    };
    host_.close_run = close_finished_run;
}

void Services::warn(const std::string& message) {
    observer_->warn(message);
    const std::scoped_lock lock(mutex_);
    try {
        if (!listeners_.empty()) listeners_.back()(message);
    } catch (const Error& error) {
        // Nothing may be thrown into a plugin. If the disk is full, the task's next record stops the run.
        observer_->error(error.what());
    }
}

Services::Listener::Listener(Services& services, std::function<void(const std::string&)> hear) : services_(&services) {
    const std::scoped_lock lock(services.mutex_);
    services.listeners_.push_back(std::move(hear));
}

Services::Listener::~Listener() {
    const std::scoped_lock lock(services_->mutex_);
    services_->listeners_.pop_back();
}

void Services::remember(const std::vector<Placement>& placements) {
    const std::scoped_lock lock(mutex_);
    placements_.insert(placements_.end(), placements.begin(), placements.end());
}

Value Services::versions() const {
    const std::scoped_lock lock(mutex_);
    return versions_;
}

std::set<std::string> Services::input_files() const {
    const std::scoped_lock lock(mutex_);
    return input_files_;
}

void Services::protect(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    protected_paths_.insert(path);
}

std::set<std::string> Services::protected_paths() const {
    const std::scoped_lock lock(mutex_);
    return protected_paths_;
}

void Services::depend_on(const std::string& file) {
    protect(file);
    const std::scoped_lock lock(mutex_);
    input_files_.insert(file);
}

void Services::depend_on_paths(const Value& type, const Value& value) {
    if (type["type"] == "path" && value.is_text()) depend_on(value.text());
    for (const Value& parameter : type["parameters"].items())
        depend_on_paths(parameter, value[parameter["name"].text()]);
    if (type.has("of"))
        for (const Value& item : value.items()) depend_on_paths(type["of"], item);
}

Value Services::create(const std::string& kind, const Value& table, fovea_instance& created) {
    const Node written = Node::of(table, {"", std::filesystem::current_path()});
    Value options = Resolver(*catalogue_, host()).plugin(kind, written);
    const Entry& entry = *catalogue_->find(kind, options["type"].text());
    const fovea_plugin& plugin = load_plugin(entry.library);
    try {
        detail::call(nullptr, plugin.create, &host_, detail::Borrowed(options).get(), &created.self);
    } catch (const Error& error) {
        raise(error.status(), locate(entry, options, error.what()));
    }
    created.plugin = &plugin;
    if (host_watches_paths(kind)) depend_on_paths(entry.manifest, options);
    const std::scoped_lock lock(mutex_);
    collect_paths(options, protected_paths_);
    versions_[kind + '/' + entry.name] = entry.manifest["version"].value_or("unknown");
    return options;
}

std::string Services::locate(const Entry& entry, const Value& table, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (message == located_) return message;
    // The owner may have changed the table, as in a series of values, so take the one most like it.
    Origin origin;
    std::ptrdiff_t most_alike = 0;
    for (const Placement& placement : placements_) {
        if (placement.kind != entry.kind || placement.table["type"] != table["type"]) continue;
        const auto alike = std::ranges::count_if(
            table.keys(), [&](const std::string& key) { return placement.table[key] == table[key]; });
        if (alike <= most_alike) continue;
        most_alike = alike;
        origin = placement.origin;
    }
    return located_ = origin.error(fmt::format("{} \"{}\": {}", entry.kind, entry.name, message)).what();
}

} // namespace fovea::kernel
