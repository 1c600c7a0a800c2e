// `task.expect`: compares Fovea's outputs with those of the user's own pipeline, so that they know that it is
// their model which is being tested.
#pragma once

#include "tasks/expectation/expected.hpp"

#include <fovea/task.hpp>

namespace fovea::expectation {

/// A task's Options derive from this.
struct ExpectOptions {
    std::filesystem::path expect;
    std::optional<double> expect_tolerance;

    template <class Options> static void declare_expect(Params<Options>& params) {
        params.add("expect", &ExpectOptions::expect,
                   "A table of your own pipeline's outputs to compare with: image, and logit_CLASS or p_CLASS");
        params
            .add("expect_tolerance", &ExpectOptions::expect_tolerance,
                 "The largest difference that is a match; by default 0.05 for logits, else 0.01")
            .min(0);
    }
};

/// Does nothing if the config expects nothing.
class Expectation {
public:
    Expectation() = default;
    /// Reads the table, so that a fault in it shows before any work.
    Expectation(Host host, const ExpectOptions& options, const pipeline::Setup& setup);

    /// Once the outputs are recorded: compares them, warns of a mismatch, and records the outcome.
    void compare(Host host, Run run, pipeline::Setup& setup) const;

private:
    std::optional<Expected> expected_;
    std::string file_;
    double tolerance_ = 0;
};

/// Adds the recorded outcome, if there is one, below the summary's opening.
void add_outcome(Run run, Summary& summary);

} // namespace fovea::expectation
