// Release 0.1 drew the pattern of a perturbation, such as the places of dust, from the photograph's name below the
// data's root. It is now drawn from the photograph's content, and the record of each image says so.
#pragma once

#include "tasks/pipeline/records/image_record.hpp"

#include <fovea/random.hpp>
#include <fovea/run.hpp>

namespace fovea::pipeline {

/// Part of the record of an image that was perturbed.
struct PatternSeed {
    bool pattern_from_content = false;

    std::uint64_t of(std::uint64_t seed, const std::string& name, const std::string& hash) const {
        return seed_for(seed, pattern_from_content ? hash : name);
    }

    FOVEA_RECORD(PatternSeed, pattern_from_content)
};

/// The seed with which the image of a record was perturbed, in a run with this `seed`.
inline std::uint64_t pattern_seed_in(const Value& record, std::uint64_t seed) {
    return record.as<PatternSeed>().of(seed, record["name"].text(), record["hash"].text());
}

/// For the images that a run has yet to perturb. One that was begun by names goes on by names.
inline PatternSeed pattern_seed_of(Run run) {
    PatternSeed seed{true};
    run.each(image_prefix, [&](const Value& record) {
        if (!record.has("skipped")) seed = record.as<PatternSeed>();
    });
    return seed;
}

} // namespace fovea::pipeline
