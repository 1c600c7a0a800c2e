// calibrator.json. Format 1 knew only the hash of the weights; format 2 adds `fitted_to`.
#pragma once

#include "tasks/identity/provenance.hpp"

namespace fovea::stored {

inline pipeline::Provenance calibrator_provenance(const Value& calibrator) {
    if (calibrator["format"] != 1) return calibrator["fitted_to"].as<pipeline::Provenance>();
    const std::string hash = calibrator["weights"].value_or("");
    return {.system = {.weights = hash.empty() ? Value() : Value::table({{"weights", hash}})}};
}

} // namespace fovea::stored
