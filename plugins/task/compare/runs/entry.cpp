#include "runs/entry.hpp"

#include <fmt/format.h>

namespace fovea::compare {

std::string ComparedCase::title() const {
    if (perturbation.empty()) return "as taken";
    return perturbation + (strength.is_null() ? "" : fmt::format(" {}", strength.number())) +
           (optimizer.empty() ? "" : ", " + optimizer);
}

Value ComparedCase::keys() const {
    Value keys;
    keys.set("perturbation", perturbation.empty() ? Value() : perturbation).set("strength", strength);
    return optimizer.empty() ? keys : keys.set("optimizer", optimizer);
}

} // namespace fovea::compare
