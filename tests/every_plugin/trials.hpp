// Small experiments in which a plugin takes part, made from its manifest, and run within the test's process.
#pragma once

#include "kernel/core/plugins/catalogue.hpp"
#include "tests/harness/harness.hpp"

#include <span>

namespace trials {

using fovea::Value;
using Keys = std::vector<std::string>;

/// A config, and the keys that lead to the plugin's table in it. A task's top-level keys stand within [task] here.
struct Trial {
    Value config;
    Keys place;
};

struct Outcome {
    std::string refusal; ///< the error that ended the run, if one did
    /// By file, what the run wrote, without its config and the time that it took.
    std::map<std::string, std::string> results = {};
    Value task = {}; ///< its table, with every default filled in

    bool refused() const { return !refusal.empty(); }
};

/// Those that are installed, but for the ones that need a Python process.
std::vector<fovea::kernel::Entry> built_in_plugins();
/// Null if there is no such plugin.
const Value& parameters_of(std::string_view kind, const Value& table);

/// Some may not suit the plugin, as training does not suit an ONNX model. Their files go into `scratch`.
std::vector<Trial> trials_of(const fovea::kernel::Entry& plugin, const harness::Scratch& scratch);
/// A small plugin of this kind.
Value example_of(const std::string& kind);
/// A dataset of twelve images that are wider than high, so that each fit gives another picture.
Value wide_data();

/// Resumes what `folder` holds, unless `fresh`.
Outcome run(const Value& config, const harness::path& folder, bool fresh = true);

/// A list stands for its first item.
Value at(const Value& tree, std::span<const std::string> keys);
Value with(const Value& tree, std::span<const std::string> keys, const Value& leaf);

} // namespace trials
