#pragma once

#include <fovea/host.hpp>
#include <fovea/run.hpp>

namespace fovea {

/// The folder of a finished run, opened to be read; see `open_run` of `fovea_host`. Copies share it.
class StoredRun {
public:
    /// Throws an InputError if the run is missing, unfinished, a shard, damaged, or of a newer format.
    StoredRun(Host host, const std::filesystem::path& folder) {
        const fovea_run* run = nullptr;
        files_ = open(host, folder, &run);
        run_ = std::shared_ptr<const fovea_run>(run, host.get()->close_run);
    }

    /// The config of the run in a folder, finished or not; null if it holds none.
    static Value config_in(Host host, const std::filesystem::path& folder) {
        return open(host, folder, nullptr)["config"];
    }

    const Value& config() const { return files_["config"]; }
    const Value& summary() const { return files_["summary"]; }
    /// It can be read, but not written to.
    Run records() const { return Run(run_.get()); }

private:
    static Value open(Host host, const std::filesystem::path& folder, const fovea_run** run) {
        host.require(offsetof(fovea_host, close_run));
        return detail::call(nullptr, host.get()->open_run, host.get()->context, folder.c_str(), run);
    }

    Value files_;
    std::shared_ptr<const fovea_run> run_;
};

} // namespace fovea
