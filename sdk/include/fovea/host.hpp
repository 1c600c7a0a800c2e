#pragma once

#include <fovea/boundary.hpp>

#include <atomic>
#include <cstddef>
#include <memory>

namespace fovea {

/// What the host offers a plugin. It is cheap to copy, and any thread may use it.
class Host {
public:
    explicit Host(const fovea_host* host) : host_(host) {}

    void note(const std::string& message) const { host_->log(host_->context, FOVEA_LOG_NOTE, message.c_str()); }
    void warn(const std::string& message) const { host_->log(host_->context, FOVEA_LOG_WARNING, message.c_str()); }

    void progress(const char* unit, std::size_t done, std::size_t total, const std::string& note = {}) const {
        host_->progress(host_->context, unit, static_cast<std::int64_t>(done), static_cast<std::int64_t>(total),
                        note.c_str());
    }

    bool cancelled() const { return host_->cancelled(host_->context) != 0; }
    void throw_if_cancelled() const {
        if (cancelled()) throw Cancelled();
    }

    int threads() const { return host_->threads(host_->context); }

    /// Calls body(i) for each i below `count` on the host's threads, and rethrows the first exception.
    template <class Body> void parallel_for(std::size_t count, const Body& body) const {
        struct Loop {
            const Body* body;
            std::atomic<bool> failed;
            std::exception_ptr thrown;
        } loop{&body, false, nullptr};
        const auto step = [](void* argument, std::int64_t index) noexcept {
            auto& state = *static_cast<Loop*>(argument);
            try {
                if (!state.failed) (*state.body)(static_cast<std::size_t>(index));
            } catch (...) {
                if (!state.failed.exchange(true)) state.thrown = std::current_exception();
            }
        };
        host_->parallel_for(host_->context, static_cast<std::int64_t>(count), step, &loop);
        if (loop.thrown) std::rethrow_exception(loop.thrown);
    }

    /// For a file that no parameter names: a run will not resume once it has changed. Call it while being created.
    void depend_on(const std::string& file) const {
        if (host_->size > offsetof(fovea_host, depend_on)) host_->depend_on(host_->context, file.c_str());
    }

    /// The declaration of each plugin of a kind, with its `name`.
    Value plugins(const char* kind) const {
        require(offsetof(fovea_host, plugins));
        return detail::call(nullptr, host_->plugins, host_->context, kind);
    }

    /// Throws an InputError if the host is too old to have the function at this offset.
    void require(std::size_t offset) const {
        if (host_->size <= offset) throw InputError("this plugin needs a newer Fovea\nupgrade Fovea to use it");
    }

    const fovea_host* get() const { return host_; }

private:
    const fovea_host* host_;
};

/// A plugin created through the host: the base of Model, Perturbation and the rest. Copies share it.
class Instance {
public:
    Instance(Host host, const char* kind, const Value& table) {
        fovea_instance created{};
        options_ = detail::call(nullptr, host.get()->create, host.get()->context, kind, detail::Borrowed(table).get(),
                                &created);
        plugin_ = created.plugin;
        self_ = std::shared_ptr<void>(created.self, created.plugin->destroy);
    }

    /// An instance that somebody else owns, with the table that it was created from.
    Instance(fovea_instance lent, Value options)
        : plugin_(lent.plugin), self_(lent.self, [](void*) {}), options_(std::move(options)) {}

    /// For handing it to another plugin. It is valid while this object or a copy lasts.
    fovea_instance lend() const { return {plugin_, self()}; }

    /// The plugin's name.
    std::string type() const { return plugin_->name; }
    /// Its table, with every default filled in.
    const Value& options() const { return options_; }
    /// For messages: `model "resnet"`.
    std::string title() const { return std::string(plugin_->kind) + " \"" + type() + '"'; }

protected:
    template <class Functions> const Functions* find(const char* id) const {
        return static_cast<const Functions*>(plugin_->functions(self(), id));
    }

    template <class Functions> const Functions* need(const char* id, const char* what) const {
        const auto* functions = find<Functions>(id);
        if (functions == nullptr) throw InputError(title() + " offers no " + what);
        return functions;
    }

    template <class Function, class... Arguments> Value call(Function function, Arguments... arguments) const {
        return detail::call(plugin_, function, self(), arguments...);
    }

    const fovea_plugin* plugin() const { return plugin_; }
    void* self() const { return self_.get(); }

private:
    const fovea_plugin* plugin_ = nullptr;
    std::shared_ptr<void> self_;
    Value options_;
};

} // namespace fovea
