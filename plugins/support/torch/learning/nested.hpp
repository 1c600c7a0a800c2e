#pragma once

#include <fovea/model_info.hpp>

namespace fovea::learning {

/// The table of a model within another, with its owner's size and normalisation where the owner knows them.
inline Value with_shared_keys(Value table, const ModelInfo& owner) {
    if (owner.size.area() > 0) table.set("size", Value::list({owner.size.height, owner.size.width}));
    if (!owner.mean.empty()) table.set("mean", owner.mean);
    if (!owner.std.empty()) table.set("std", owner.std);
    return table;
}

} // namespace fovea::learning
