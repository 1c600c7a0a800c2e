#pragma once

#include <fovea/dataset.hpp>

#include <string>

namespace fovea::pipeline {

/// Equal for the photographs of one patient, and for no others. A patient is a source and an id, since each clinic
/// numbers its own. A photograph without an id stands alone.
inline std::string patient_key(const Item& item) {
    if (item.group.empty()) return "photograph\n" + item.name;
    return "patient\n" + item.source + '\n' + item.group;
}

} // namespace fovea::pipeline
