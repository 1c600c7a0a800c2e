#include "failures.hpp"

#include "tasks/pipeline/records/image_records.hpp"
#include "tasks/stored/pattern_seeds.hpp"

#include <fovea/stored_run.hpp>

namespace fovea::renderer {

Failures::Failures(Host host, const Value& setup) {
    const StoredRun stored(host, setup["run"].text());
    const Value& config = stored.config();
    const pipeline::ImageRecords recorded(stored.records(), [&](const pipeline::ImageRecord& record) {
        const auto findings = record.all.as<pipeline::SearchedImage>().findings;
        const std::uint64_t seed = pipeline::pattern_seed_in(record.all, config["seed"].value_or(std::int64_t{0}));
        for (std::size_t i = 0; i < findings.size(); ++i)
            if (findings[i].verdict == pipeline::Verdict::broken)
                breaks_.push_back({record.item, record.hash, seed, i, findings[i].theta});
    });
    const ModelInfo model = recorded.model();
    size_ = model.size;
    searches_ = recorded.details()["cases"].as<std::vector<pipeline::SearchCase>>();
    for (const pipeline::SearchCase& search : searches_) {
        Value table = config["perturbation"].at(search.sweep);
        if (!search.strength.is_null()) table.set("strength", search.strength);
        perturbations_.emplace_back(host, table);
    }
    for (const Value& table : model.filter) filters_.emplace_back(host, table);
    photographs_ =
        std::make_unique<pipeline::StoredPhotographs>(host, setup["run"].text(), config, model, setup["data"]);
}

Value Failures::answer(const Value& /*request*/, SharedMemory& memory) {
    if (next_ == breaks_.size()) return {};
    const Break& each = breaks_[next_++];
    const Perturbation& perturbation = perturbations_[each.search];
    const pipeline::Fits fits = photographs_->fits(perturbation);
    Picture picture(size_);
    pipeline::render(photographs_->load(each.item.name, each.hash, fits), fits, perturbation, each.theta,
                     each.pattern_seed, picture);
    for (const Perturbation& filter : filters_) filter.apply(Picture(picture), theta_at(filter.box(), {}), 0, picture);
    memory.write(picture);

    Value parameters = Value::table();
    for (std::size_t i = 0; i < each.theta.size(); ++i) parameters.append(perturbation.box()[i].name, each.theta[i]);
    return Value::table({{"image", each.item.name},
                         {"label", each.item.label},
                         {"perturbation", searches_[each.search].perturbation},
                         {"strength", searches_[each.search].strength},
                         {"parameters", parameters}});
}

} // namespace fovea::renderer
