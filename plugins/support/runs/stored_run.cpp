#include "runs/stored_run.hpp"

#include "files/bytes.hpp"
#include "files/json.hpp"

// As in the kernel: some of toml++'s assertions fail on a damaged file, just before it reports the fault.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)

#include <fmt/format.h>
#include <toml++/toml.h>

#include <fnmatch.h>
#include <sstream>

namespace fovea::runs {
namespace fs = std::filesystem;
namespace {

/// Of summary.json, and of records.jsonl.
constexpr int newest_format = 1;

void refuse_newer(const Value& heading, const fs::path& file) {
    if (heading["format"].is_number() && heading["format"].number() > newest_format)
        throw InputError(file.string() + " was written by a newer Fovea\nupgrade Fovea to read it");
}

const std::map<std::string, Value>& records_at(void* context) {
    return *static_cast<const std::map<std::string, Value>*>(context);
}

} // namespace

std::set<fs::path> folders_matching(const fs::path& pattern) {
    std::set<fs::path> found{{}};
    std::error_code unreadable;
    for (const fs::path& part : pattern) {
        std::set<fs::path> longer;
        for (const fs::path& folder : found) {
            if (fs::is_directory(folder / part, unreadable)) {
                longer.insert(folder / part);
                continue;
            }
            for (const fs::directory_entry& child : fs::directory_iterator(folder, unreadable))
                if (child.is_directory(unreadable) &&
                    fnmatch(part.c_str(), child.path().filename().c_str(), FNM_PERIOD) == 0)
                    longer.insert(child.path());
        }
        found = std::move(longer);
    }
    return found;
}

Value config_of_run(const fs::path& folder) {
    const fs::path file = folder / "config.toml";
    if (!fs::exists(file) || !fs::exists(folder / "records.jsonl")) return {};
    try {
        const toml::table table = toml::parse(files::read_bytes(file));
        std::ostringstream json;
        json << toml::json_formatter(table);
        return files::parse_json(json.str(), file.string());
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}\nrun its config again with --fresh", file.string(),
                                     error.source().begin.line, error.description()));
    }
}

StoredRun::StoredRun(const fs::path& folder) {
    const fs::path file = folder / "summary.json";
    if (fs::exists(file)) summary_ = files::parse_json(files::read_bytes(file), file.string());
    refuse_newer(summary_, file);
    if (summary_.has("shard"))
        throw InputError(folder.string() + " is one shard of a run\njoin the shards with `fovea merge`, and name only "
                                           "the folder that it writes");
    if (summary_["complete"] != true)
        throw InputError(
            fmt::format("{0} is not finished\nthis resumes it: fovea run {0}/config.toml --out {0}", folder.string()));
    read_records(folder / "records.jsonl");

    run_.size = sizeof(fovea_run);
    run_.context = &records_;
    run_.shards = 1;
    run_.find = [](void* context, const char* key, const fovea_reply* reply) {
        return detail::guard(reply, [&] {
            if (records_at(context).contains(key)) detail::send(reply, records_at(context).at(key));
        });
    };
    run_.each = [](void* context, const char* prefix, const fovea_reply* reply) {
        return detail::guard(reply, [&] {
            for (const auto& [key, record] : records_at(context))
                if (key.starts_with(prefix)) detail::send(reply, record);
        });
    };
}

void StoredRun::read_records(const fs::path& file) {
    std::istringstream lines(files::read_bytes(file));
    std::size_t number = 0;
    // A last line without its end is one that a kill cut short.
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
        const Value parsed = files::parse_json(line, fmt::format("{}:{}", file.string(), ++number));
        if (number == 1) refuse_newer(parsed, file);
        else records_[parsed["key"].text()] = parsed["record"];
    }
}

} // namespace fovea::runs
