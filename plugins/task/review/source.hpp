#pragma once

#include "records.hpp"

#include <fovea/model_info.hpp>

namespace fovea::review {

/// The robustness run under review.
struct Source {
    /// Throws an InputError unless the folder holds a finished robustness run with `stop = "budget"`.
    Source(Host host, const std::filesystem::path& run);

    /// Puts the cases in a seeded order, of which every first part is a fair sample of each perturbation.
    void shuffle(std::uint64_t seed);

    std::filesystem::path folder;
    Value config;
    ModelInfo model;
    std::optional<std::string> system; ///< its hash
    std::vector<Sweep> sweeps;
    /// One for each perturbation and each photograph that the model gets right as taken.
    std::vector<ReviewCase> cases;
    /// The seed with which each photograph was perturbed, by its name.
    std::map<std::string, std::uint64_t> pattern_seeds;
    /// Follows from the photographs and their worst cases alone. So answers fit every page made from this run,
    /// whatever its seed, its length or its folder.
    std::string identity;
};

} // namespace fovea::review
