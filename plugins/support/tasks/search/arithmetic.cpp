#include "tasks/search/arithmetic.hpp"

#include "tasks/pipeline/records/image_record.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {

std::string arithmetic_of(Run run, const Setup& setup) {
    // A measurement's range has two ends, and confirming would find only the farther.
    if (setup.decision.answers().empty() && !setup.decision.segments()) return float32;
    const Predictor& predictor = setup.predictor;
    std::string arithmetic = predictor.arithmetic();
    run.each(image_prefix, [&](const Value& record) {
        if (!record.has("skipped")) arithmetic = record.as<Cost>().arithmetic.value_or(float32);
    });
    if (!predictor.offers(arithmetic))
        throw InputError(fmt::format("the run in {} explored in {}, which {} does not offer here\n"
                                     "resume it on a machine like the first, or start again with --fresh",
                                     run.directory().string(), arithmetic, predictor.model().title()));
    return arithmetic;
}

} // namespace fovea::pipeline
