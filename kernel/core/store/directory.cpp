#include "kernel/core/store/directory.hpp"

#include "kernel/core/io/json.hpp"

#include <fovea/abi/task.h>
#include <fovea/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <fcntl.h>
#include <fstream>
#include <vector>

namespace fovea::kernel {
namespace fs = std::filesystem;
namespace {

constexpr const char* journal_name = FOVEA_RUN_JOURNAL;

InputError not_ours(const fs::path& file) {
    return InputError(fmt::format("{} exists, and Fovea did not write it\nmove it, or choose another folder with --out",
                                  file.string()));
}

} // namespace

bool is_run_config(const fs::path& file) {
    return fs::is_regular_file(file) && read_file(file, config_heading.size()) == config_heading;
}

bool has_run_config(const fs::path& folder) {
    return is_run_config(folder / "config.toml");
}

Value read_summary(const fs::path& folder) {
    const fs::path file = folder / "summary.json";
    return fs::exists(file) ? read_stored(file, summary_format) : Value();
}

void refuse_foreign_files(const fs::path& folder) {
    // A run's config.toml alone may have been copied here to start from, among files of the user's.
    const bool started = has_run_config(folder);
    if ((started && fs::exists(folder / "records.jsonl")) || fs::exists(folder / journal_name)) return;
    for (const std::string_view name : standard_files)
        if (fs::exists(folder / name) && !(started && name == "config.toml")) throw not_ours(folder / name);
}

std::set<std::string> read_journal(const fs::path& folder) {
    std::set<std::string> written;
    std::ifstream names(folder / journal_name, std::ios::binary);
    for (std::string name; std::getline(names, name, '\0') && !names.eof();) written.insert(name);
    return written;
}

Directory::Directory(const fs::path& path) : path_(fs::absolute(path).lexically_normal()) {
    std::error_code failure;
    fs::create_directories(path_, failure);
    if (failure)
        throw InputError(fmt::format("cannot make the run directory {}: {}", path.string(), failure.message()));
    path_ = fs::canonical(path_);

    refuse_foreign_files(path_);
    started_ = has_run_config(path_);
    const bool recorded = started_ && fs::exists(path_ / "records.jsonl");

    journal_.emplace(path_ / journal_name, O_RDWR | O_CREAT | O_APPEND);
    if (!journal_->try_lock())
        throw InputError(fmt::format("another run is writing to {}\nwait for it, or choose another folder with --out",
                                     path.string()));
    written_ = read_journal(path_);
    // A crash may have torn the last name. If there is no end of a name at all, npos + 1 is 0.
    journal_->truncate(read_file(path_ / journal_name).rfind('\0') + 1);
    started_ = started_ || (written_.contains("config.toml") && fs::exists(path_ / "config.toml"));
    journal_lost_ = recorded && written_.empty();
}

fs::path Directory::inside(const std::string& name) const {
    const fs::path file = (path_ / name).lexically_normal();
    const fs::path below = fs::weakly_canonical(file.parent_path()).lexically_relative(path_);
    if (!file.has_filename() || below.empty() || *below.begin() == "..")
        throw Error(fmt::format("the name \"{}\" leads outside the run directory", name));
    return file;
}

fs::path Directory::claim(const std::string& name) {
    const fs::path file = inside(name);
    const std::scoped_lock lock(mutex_);
    if (!written_.contains(name)) {
        if (!journal_lost_ && fs::exists(file) && !(started_ && name == "config.toml")) throw not_ours(file);
        journal_->write(name + '\0');
        written_.insert(name);
    }
    fs::create_directories(file.parent_path());
    return file;
}

void Directory::write(const std::string& name, std::string_view bytes) {
    write_atomically(claim(name), bytes);
}

bool Directory::wrote(const fs::path& path) const {
    std::error_code unreadable;
    const std::string name = fs::weakly_canonical(fs::absolute(path), unreadable).lexically_relative(path_).string();
    if (name.starts_with("../")) return false;
    if (journal_lost_ && std::ranges::count(standard_files, name) > 0) return true;
    return std::ranges::any_of(written_, [&](const std::string& own) {
        return own == name || own.starts_with(name + '/') || name.starts_with(own + '/');
    });
}

void Directory::clear() {
    std::vector<std::string> names(written_.begin(), written_.end());
    std::erase(names, "config.toml");
    if (journal_lost_) names.insert(names.end(), standard_files.begin(), standard_files.end());
    else if (started_) names.emplace_back("config.toml");
    for (const std::string& name : names) {
        fs::path file = inside(name);
        if (fs::exists(file / journal_name) && !fs::is_symlink(file)) {
            Directory(file).clear();
            fs::remove(file / journal_name);
        }
        std::error_code still_in_use;
        fs::remove(partial_path(file), still_in_use);
        fs::remove(file, still_in_use);
        for (file = file.parent_path(); file != path_ && !fs::is_symlink(file); file = file.parent_path())
            if (!fs::remove(file, still_in_use)) break;
    }
    journal_->truncate(0);
    written_.clear();
    started_ = journal_lost_ = false;
}

} // namespace fovea::kernel
