#include "kernel/core/store/input_files.hpp"

#include <boost/hash2/sha2.hpp>
#include <fmt/format.h>

namespace fovea::kernel {

void record_input_files(Records& records, const std::set<std::string>& files, const std::filesystem::path& folder) {
    for (const std::string& file : files) {
        if (!std::filesystem::is_regular_file(file)) continue;
        const std::string bytes = read_file(file);
        boost::hash2::sha2_256 hash;
        hash.update(bytes.data(), bytes.size());
        const Value record = Value::table({{"sha256", to_string(hash.result())}});
        // Not under "fovea/", so that a merge compares and keeps it as it does a task's records.
        const std::string key = "input-file/" + file;
        const std::optional<Value> stored = records.find(key);
        if (!stored) records.append(key, record);
        else if (*stored != record)
            throw InputError(fmt::format("{} has changed since the run in {} began\nresults of both cannot be mixed: "
                                         "start again with --fresh, or use another --out",
                                         file, folder.string()));
    }
}

} // namespace fovea::kernel
