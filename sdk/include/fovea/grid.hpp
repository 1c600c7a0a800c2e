// One config that stands for many runs.
//
// A task's top-level key that is declared with `.sweep(any_key)` holds lists of settings in a config. The host checks
// each combination of them, and hands the task a list of `Combination`s in the key's place. A table gives a list for
// each dotted key, and a list gives variants with a `name` each. The task that so declares `grid` is the one that runs
// any config with a [grid], whatever its own task; its summary lists the runs under that same key.
#pragma once

#include <fovea/host.hpp>
#include <fovea/run.hpp>

namespace fovea {

inline constexpr const char* any_key = "*";
inline constexpr const char* grid_section = "grid";
/// If the task has this key, the relative paths of its variants start from there.
inline constexpr const char* paths_from_key = "paths_from";

struct Combination {
    std::string name;     ///< of its run's folder
    Value config;         ///< a whole config, for `Run::run_config`
    Value task = {};      ///< the same as one table, for `Task`
    Value labels = {};    ///< for each of the grid's keys, a short text that tells its value from the others
    Value overrides = {}; ///< what it sets, by dotted key

    Value to_value() const {
        return Value::table(
            {{"name", name}, {"config", config}, {"task", task}, {"labels", labels}, {"overrides", overrides}});
    }

    static Combination from_value(const Value& value) {
        return {value["name"].text(), value["config"], value["task"], value["labels"], value["overrides"]};
    }
};

/// Runs each combination that falls to this shard in its own sub-folder, and calls `finished(index, summary)`. One
/// that was finished before is resumed too, which checks that its inputs are still the same.
template <class Finished>
void run_each(Host host, Run run, const std::vector<Combination>& combinations, const Finished& finished) {
    for (std::size_t i = 0; i < combinations.size(); ++i) {
        if (!run.owns(i)) continue;
        host.throw_if_cancelled();
        const Combination& combination = combinations[i];
        host.note("run " + std::to_string(i + 1) + " of " + std::to_string(combinations.size()) + ": " +
                  combination.name);
        finished(i, run.run_config(combination.name, combination.config));
    }
}

} // namespace fovea
