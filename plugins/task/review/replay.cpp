#include "replay.hpp"

#include "tasks/images/stages.hpp"
#include "tasks/pipeline/predictor.hpp"
#include <fovea/preprocess.hpp>

#include <fmt/format.h>

namespace fovea::review {
namespace {

constexpr const char* say_where = "if they have moved, say where they are now with a [data] table, as in data.path=DIR";

/// Photographs are found by name, so neither a sample nor a split is taken again.
pipeline::Data open_data(Host host, const Source& source, const Value& moved) {
    const Value& given = moved.is_null() ? source.config["data"] : moved;
    Value table = Value::table();
    for (const std::string& key : given.keys())
        if (!key.starts_with("sample") && key != "split") table.set(key, given[key]);
    try {
        return {host, table, 0};
    } catch (const InputError& error) {
        const std::string cause = error.what();
        throw InputError(fmt::format("cannot open the photographs of {}: {}\n{}", source.folder.string(),
                                     cause.substr(0, cause.find('\n')), say_where));
    }
}

} // namespace

Replay::Replay(Host host, const Source& source, const Value& data)
    : folder_(source.folder), pattern_seeds_(source.pattern_seeds), fit_(pipeline::fit_of(source.model)),
      data_(open_data(host, source, data)) {
    if (fit_.mode == FOVEA_PREPROCESS_FIT) fit_.preprocess = Preprocessor(Model(host, source.config["model"]));
    for (std::size_t i = 0; i < data_.items().size(); ++i) index_of_name_[data_.items()[i].name] = i;
    for (const Sweep& sweep : source.sweeps) {
        const Value& table = source.config["perturbation"].at(perturbations_.size());
        std::vector<Perturbation>& by_strength = perturbations_.emplace_back();
        for (const Value& strength : sweep.strengths)
            by_strength.emplace_back(host, strength.is_null() ? table : Value(table).set("strength", strength));
    }
}

void Replay::verify(const ReviewCase& each) const {
    const auto found = index_of_name_.find(each.item.name);
    if (found == index_of_name_.end())
        throw InputError(fmt::format("the photographs of {} no longer include {}\nrestore it; or {}", folder_,
                                     each.item.name, say_where));
    if (data_.hash(found->second) != each.hash)
        throw InputError(fmt::format("the photograph {} has changed since the run in {}, so its worst cases no longer "
                                     "apply\nrestore it, or repeat that run with --fresh",
                                     each.item.name, folder_));
}

std::vector<Picture> Replay::pictures(const ReviewCase& each) const {
    verify(each);
    const std::vector<Perturbation>& by_strength = perturbations_[each.sweep];
    const pipeline::Fits fits{.model = fit_, .working_copy = by_strength.front().at_camera()};
    const pipeline::Loaded loaded = pipeline::load(data_, index_of_name_.at(each.item.name), fits);
    if (!loaded.skipped.empty()) throw InputError(loaded.skipped);
    std::vector<Picture> pictures(each.worst.size() + 1, loaded.picture);
    for (std::size_t i = 0; i < each.worst.size(); ++i)
        pipeline::render(loaded, fits, by_strength[i], each.worst[i].theta, pattern_seeds_.at(each.item.name),
                         pictures[i + 1]);
    return pictures;
}

} // namespace fovea::review
