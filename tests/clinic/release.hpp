#pragma once

#include "clinic.hpp"

struct Release : Clinic {
    harness::Result gather(const std::string& task, const std::string& out, Words keys) const {
        write(task + ".toml", "task.type = '" + task + "'");
        keys.insert(keys.begin(), {"run", task + ".toml", "--out", out, "--quiet"});
        return harness::run_fovea(*this, keys);
    }

    /// Holds v2 against v1, and returns the summary.
    Value gate(int status, double tolerance = 0.1) const {
        const harness::Result result =
            gather("compare", "gate",
                   {"--fresh", "task.runs=[v1,v2]", "task.baseline=v1", fmt::format("task.tolerance={}", tolerance)});
        REQUIRE_MESSAGE(result.status == status, result.err);
        return harness::read_json(folder() / "gate/summary.json");
    }

    /// A quality check that rejects the greys above this one.
    static std::string rejecting_above(int grey) {
        return fmt::format("quality={{type='linear', biases=[{},0], classes=['gradable','ungradable']}}", grey / 10.0);
    }
};
