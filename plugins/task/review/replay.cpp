#include "replay.hpp"

namespace fovea::review {

Replay::Replay(Host host, const Source& source, const Value& data)
    : pattern_seeds_(source.pattern_seeds), photographs_(host, source.folder, source.config, source.model, data) {
    for (const Sweep& sweep : source.sweeps) {
        const Value& table = source.config["perturbation"].at(perturbations_.size());
        std::vector<Perturbation>& by_strength = perturbations_.emplace_back();
        for (const Value& strength : sweep.strengths)
            by_strength.emplace_back(host, strength.is_null() ? table : Value(table).set("strength", strength));
    }
}

std::vector<Picture> Replay::pictures(const ReviewCase& each) const {
    const std::vector<Perturbation>& by_strength = perturbations_[each.sweep];
    const pipeline::Fits fits = photographs_.fits(by_strength.front());
    const pipeline::Loaded loaded = photographs_.load(each.item.name, each.hash, fits);
    std::vector<Picture> pictures(each.worst.size() + 1, loaded.picture);
    for (std::size_t i = 0; i < each.worst.size(); ++i)
        pipeline::render(loaded, fits, by_strength[i], each.worst[i].theta, pattern_seeds_.at(each.item.name),
                         pictures[i + 1]);
    return pictures;
}

} // namespace fovea::review
