#pragma once

#include "kernel/core/config/resolver.hpp"
#include "kernel/core/host/observer.hpp"
#include "kernel/core/host/thread_pool.hpp"

#include <set>
#include <stop_token>

namespace fovea::kernel {

/// The kernel's side of `fovea_host`. It must outlive every plugin created through it.
class Services {
public:
    Services(const Catalogue& catalogue, Observer& observer, int threads, std::stop_token stop = {});
    Services(const Services&) = delete;
    Services& operator=(const Services&) = delete;

    Host host() const { return Host(&host_); }
    const Catalogue& catalogue() const { return *catalogue_; }
    Observer& observer() const { return *observer_; }

    /// Shows a warning, and tells the newest Listener of it.
    void warn(const std::string& message);

    /// Hears the warnings for as long as it lasts, in place of any older one.
    class Listener {
    public:
        Listener(Services& services, std::function<void(const std::string&)> hear);
        Listener(const Listener&) = delete;
        Listener& operator=(const Listener&) = delete;
        ~Listener();

    private:
        Services* services_;
    };

    /// Lets an error from a plugin's constructor give the line of its table.
    void remember(const std::vector<Placement>& placements);

    /// The version of each plugin created so far, by "kind/name".
    Value versions() const;
    /// The files that those plugins depend on, other than weights and data, which their users watch.
    std::set<std::string> input_files() const;
    /// Notes a file or folder that the run reads, and so must not replace.
    void protect(const std::string& path);
    /// Those, with every path that a plugin was given or depends on, and every run that one opened.
    std::set<std::string> protected_paths() const;

private:
    Value create(const std::string& kind, const Value& table, fovea_instance& created);
    void depend_on(const std::string& file);
    /// On each file that a `path` within this value names.
    void depend_on_paths(const Value& type, const Value& value);
    /// Adds the plugin's name and line to a message, unless a plugin that it owns has already added its own.
    std::string locate(const Entry& entry, const Value& table, const std::string& message);

    const Catalogue* catalogue_;
    Observer* observer_;
    std::stop_token stop_;
    ThreadPool pool_;
    fovea_host host_;
    mutable std::mutex mutex_;
    std::vector<Placement> placements_;
    std::map<std::string, std::string> versions_;
    std::set<std::string> input_files_;
    std::set<std::string> protected_paths_;
    std::string located_;
    std::vector<std::function<void(const std::string&)>> listeners_;
};

} // namespace fovea::kernel
