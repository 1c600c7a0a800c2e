// What `fovea check` finds out by looking at the data, and by timing the model.
#pragma once

#include "tasks/images/preprocessing_check.hpp"
#include "tasks/pipeline/setup.hpp"

namespace fovea::pipeline {

struct Inspection {
    std::vector<std::string> lines = {};
    std::vector<std::string> hashes; ///< of each item; empty for one that cannot be used
    std::size_t usable = 0;
    double reading_seconds = 0;
};

/// Reads every image as a run would. Throws one InputError for all the unreadable ones, if a run would stop at them.
Inspection inspect_data(Host host, const Data& data, const std::optional<imaging::Fit>& fit,
                        const PreprocessingCheck& preprocessing = {});

/// Forward passes for each image: the usual number, and the most there can be.
struct Passes {
    double usual = 1;
    double most = 1;
};

/// The lines of `inspect_data`, and how long the run will take.
std::vector<std::string> inspect(Host host, Setup& setup, std::size_t batch_size, Passes passes = {});

/// "a, b, c and 7 more".
std::string first_few(const std::vector<std::string>& names, const char* separator = ", ");

/// "40 s", "12 min", "3.5 h" or "6 days".
std::string roughly(double seconds);

} // namespace fovea::pipeline
