#include "tasks/identity/trained.hpp"

#include "io/bytes.hpp"
#include "io/json.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::pipeline {
namespace fs = std::filesystem;

fs::path beside_weights(const Value& table, const char* name) {
    if (!table["weights"].is_text()) return {};
    const fs::path weights = table["weights"].text();
    const fs::path file = (fs::is_directory(weights) ? weights : weights.parent_path()) / name;
    return fs::exists(file) ? file : fs::path();
}

std::set<std::string> read_split(const SplitOptions& options) {
    const fs::path file = options.run / split_file;
    if (!fs::exists(file))
        throw InputError(
            fmt::format("{} holds no split\ndata.split.run is the folder of a train run, or of one of its folds",
                        options.run.string()));
    const Value split = files::parse_json(files::read_bytes(file), file.string());
    refuse_newer_format(split, split_format, file.string());

    std::set<std::string> names;
    for (const std::string& part : options.part) {
        const Value& listed = split["parts"][part];
        if (!listed.is_list() || !std::ranges::all_of(listed.items(), &Value::is_text))
            throw InputError(file.string() + " is damaged\nrun the training's config again, which writes it anew");
        for (const Value& name : listed.items()) names.insert(name.text());
    }
    if (names.empty())
        throw InputError(fmt::format("{} has no image in {}\nchoose another part, or train with another task.split",
                                     file.string(), fmt::join(options.part, " or ")));
    return names;
}

} // namespace fovea::pipeline
