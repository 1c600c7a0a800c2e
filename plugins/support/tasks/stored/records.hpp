// Records of a run that the releases before 0.2 wrote otherwise.
#pragma once

#include <fovea/value.hpp>

namespace fovea::stored {

/// A quality check's record gave its threshold only as the last word of its description.
inline double quality_threshold(const Value& check) {
    if (check.has("threshold")) return check["threshold"].number();
    const std::string& description = check["description"].text();
    return std::stod(description.substr(description.rfind(' ')));
}

/// Nor did it list the places of the classes that pass, which are known only where the first is named so.
inline Value gradable_classes(const Value& check) {
    const bool usual = check["model"]["classes"] == Value::list({"gradable", "ungradable"});
    return usual && !check.has("gradable") ? Value::list({0}) : check["gradable"];
}

/// The record of a training image that a run met was the image's name alone.
inline Value overlap(const Value& record) {
    return record.is_text() ? Value::table({{"image", record}}) : record;
}

/// The record "inputs" of `calibrate` also held a count, which is no input.
inline Value calibrate_inputs(Value inputs, const Value& recorded) {
    return inputs.update(Value::table({{"trained_on", recorded["trained_on"]}}));
}

} // namespace fovea::stored
