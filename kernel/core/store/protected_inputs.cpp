#include "kernel/core/store/protected_inputs.hpp"

#include "kernel/core/config/toml.hpp"

#include <fmt/format.h>

#include <glob.h>
#include <memory>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

std::vector<fs::path> matches_of(const std::string& pattern) {
    glob_t found{};
    const std::unique_ptr<glob_t, decltype(&globfree)> owner(&found, globfree);
    if (glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found) != 0) return {};
    return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

class InputGuard {
public:
    InputGuard(const Directory& directory, const Config& config, bool fresh)
        : directory_(&directory), task_(config.task["type"]), fresh_(fresh) {}

    void check(const std::string& path) const {
        std::error_code unreadable;
        if (!fs::exists(path, unreadable)) {
            for (const fs::path& match : matches_of(path))
                if (is_meant(match, path)) refuse_if_own(match);
            return;
        }
        refuse_if_own(path);
        // A folder of weights or of answers may consist of links.
        for (const fs::directory_entry& entry : fs::directory_iterator(path, unreadable))
            if (entry.is_symlink(unreadable) && !is_run_folder(entry)) refuse_if_own(entry);
    }

private:
    bool is_run_folder(const fs::path& path) const {
        std::error_code missing;
        return fs::equivalent(path, directory_->path(), missing);
    }

    /// A pattern such as runs/* stands for runs, apart from the task's own earlier result.
    bool is_meant(const fs::path& match, std::string_view pattern) const {
        if (!fs::is_directory(match)) return !pattern.ends_with('*');
        if (!is_run_folder(match)) return has_run_config(match);
        return has_run_config(match) && read_toml(match / "config.toml").plain()["task"]["type"] != task_;
    }

    void refuse_if_own(const fs::path& path) const {
        if (is_run_folder(path) ? fresh_ && !directory_->empty() : directory_->wrote(path))
            throw InputError(fmt::format("{} {}, which this run reads\nchoose another folder with --out",
                                         fresh_ ? "--fresh would remove the run's files at" : "the results may replace",
                                         path.string()));
    }

    const Directory* directory_;
    Value task_;
    bool fresh_;
};

} // namespace

void collect_paths(const Value& setting, std::set<std::string>& paths) {
    if (setting.is_text() && setting.text().starts_with('/')) paths.insert(setting.text());
    for (const Value& item : setting.items()) collect_paths(item, paths);
}

void make_room(Directory& directory, const Config& config, std::set<std::string> opened, bool fresh) {
    if (directory.empty()) return;
    collect_paths(config.document, opened);
    const InputGuard guard(directory, config, fresh);
    for (const std::string& path : opened) guard.check(path);
    if (fresh) directory.clear();
}

} // namespace fovea::kernel
