// A record is never changed. What may change between two attempts at a run is recorded again, and the last one counts.
#pragma once

#include "io/json.hpp"

#include <fovea/run.hpp>

#include <fmt/format.h>

namespace fovea::pipeline {

/// Null if there is none with this prefix.
inline Value latest_record(Run run, const std::string& prefix) {
    Value latest;
    run.each(prefix, [&](Value each) { latest = std::move(each); });
    return latest;
}

/// Appends it unless it is the latest already.
inline void record_latest(Run run, const std::string& prefix, const Value& record) {
    std::size_t count = 0;
    run.each(prefix, [&](const Value&) { ++count; });
    // As text, in which an undefined number equals itself.
    if (count == 0 || files::write_json(latest_record(run, prefix)) != files::write_json(record))
        run.append(fmt::format("{}{:06}", prefix, count), record);
}

} // namespace fovea::pipeline
