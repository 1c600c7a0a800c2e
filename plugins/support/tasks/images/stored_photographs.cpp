#include "tasks/images/stored_photographs.hpp"

#include "tasks/pipeline/predictor.hpp"

#include <fovea/preprocess.hpp>

#include <fmt/format.h>

namespace fovea::pipeline {
namespace {

constexpr const char* say_where = "if they have moved, say where they are now with a [data] table, as in data.path=DIR";

/// Photographs are found by name, so neither a sample nor a split is taken again.
Data open_stored_data(Host host, const std::string& folder, const Value& config, const Value& moved) {
    const Value& given = moved.is_null() ? config["data"] : moved;
    Value table = Value::table();
    for (const std::string& key : given.keys())
        if (!key.starts_with("sample") && key != "split") table.set(key, given[key]);
    try {
        return {host, table, 0};
    } catch (const InputError& error) {
        const std::string cause = error.what();
        throw InputError(fmt::format("cannot open the photographs of {}: {}\n{}", folder,
                                     cause.substr(0, cause.find('\n')), say_where));
    }
}

} // namespace

StoredPhotographs::StoredPhotographs(Host host, std::string folder, const Value& config, const ModelInfo& model,
                                     const Value& moved)
    : folder_(std::move(folder)), fit_(fit_of(model)), data_(open_stored_data(host, folder_, config, moved)) {
    if (fit_.mode == FOVEA_PREPROCESS_FIT) fit_.preprocess = Preprocessor(Model(host, config["model"]));
    for (std::size_t i = 0; i < data_.items().size(); ++i) index_of_name_[data_.items()[i].name] = i;
}

void StoredPhotographs::verify(const std::string& name, const std::string& hash) const {
    const auto found = index_of_name_.find(name);
    if (found == index_of_name_.end())
        throw InputError(
            fmt::format("the photographs of {} no longer include {}\nrestore it; or {}", folder_, name, say_where));
    if (data_.hash(found->second) != hash)
        throw InputError(fmt::format("the photograph {} has changed since the run in {}, so its worst cases no longer "
                                     "apply\nrestore it, or repeat that run with --fresh",
                                     name, folder_));
}

Loaded StoredPhotographs::load(const std::string& name, const std::string& hash, const Fits& fits) const {
    verify(name, hash);
    Loaded loaded = pipeline::load(data_, index_of_name_.at(name), fits);
    if (!loaded.skipped.empty()) throw InputError(loaded.skipped);
    return loaded;
}

} // namespace fovea::pipeline
