// What the usual words among labels mean, whatever the model.
#pragma once

#include "tasks/pipeline/names.hpp"

namespace fovea::decision {

enum class Meaning {
    other,      ///< such as the name of a disease
    healthy,    ///< "normal", "No DR"
    gradable,   ///< "good": the labels are about the picture's quality
    ungradable, ///< "unreadable", "poor quality"
    unknown     ///< "?", "n/a", "-1"
};

/// Case, spaces and punctuation make no difference.
Meaning meaning_of(const std::string& label);

/// The number that a label is, with a decimal point or comma; undefined if it is none.
double number_in(std::string label);

/// "amd, dr, normal", cut short if it is long.
std::string listed(const std::vector<std::string>& names);

} // namespace fovea::decision
