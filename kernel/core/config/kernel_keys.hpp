#pragma once

#include "kernel/core/config/requirement.hpp"

namespace fovea::kernel {

/// The keys that the kernel itself reads, whatever the task.
struct KernelKeys {
    std::int64_t seed = 0;
    std::string closing_note;
    Value reporter;
    std::vector<Requirement> require;

    static void declare(Params<KernelKeys>& params) {
        params.add("seed", &KernelKeys::seed, "Seed of every random choice").min(0);
        params.add("closing_note", &KernelKeys::closing_note, "Printed after the results");
        params.plugin("reporter", &KernelKeys::reporter, "reporter", "What renders the report");
        params.add("require", &KernelKeys::require, "Figures that the run must reach");
    }

    static Value parameters() { return detail::params_of<KernelKeys>().to_value()["parameters"]; }
};

} // namespace fovea::kernel
