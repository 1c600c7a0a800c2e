#include "tasks/pipeline/records/cautions.hpp"

#include "tasks/identity/provenance.hpp"
#include "tasks/stored/records.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {

void add_trained_on(Run run, std::size_t images, Summary& summary) {
    if (run.find(trained_on_key).is_null()) return;
    std::vector<Overlap> overlaps;
    run.each(std::string(trained_on_key) + '/',
             [&](const Value& record) { overlaps.push_back(stored::overlap(record).as<Overlap>()); });
    summary.figures.set("trained_on", overlaps.size());
    for (const std::string& warning : warnings_of(overlaps, images))
        summary.blocks.emplace_back(blocks::Text{warning, "warning"});
}

} // namespace fovea::pipeline
