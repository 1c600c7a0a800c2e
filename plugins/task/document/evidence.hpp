// What a document keeps of finished runs. Stored documents hold these keys, so they only ever grow.
#pragma once

#include "tasks/identity/system.hpp"

#include <fovea/host.hpp>

namespace fovea::document {

struct DocumentedRun {
    std::string folder;
    Value config;
    Value summary; ///< with counts in place of the lists of `skipped` and `duplicates`, and without `warnings`
    std::optional<std::vector<std::string>> warnings = {}; ///< as far as they name nobody; none if it kept none
    Value data = {};                                       ///< `labels` with their counts, and the number of `patients`
    // Unless the run is a comparison, a review or a training:
    Value model = {}; ///< its ModelInfo
    std::optional<pipeline::System> system = {};
    Value answer = {};              ///< the decision's rule in words
    Value rejections = {};          ///< by subgroup, if there is a quality check
    std::vector<Value> blocks = {}; ///< of an evaluation: its plots, and the analysis of its errors

    std::string name() const { return std::filesystem::path(folder).filename(); }
    std::string task() const { return summary["task"].text(); }

    FOVEA_RECORD(DocumentedRun, folder, config, summary, warnings, data, model, system, answer, rejections, blocks)
};

using Runs = std::vector<DocumentedRun>;

/// Throws an InputError unless the runs are of the same weights and preprocessing, or rest on such runs.
void refuse_other_systems(Host host, const Runs& runs);

/// Throws an InputError unless the patterns match finished runs that are all about one model.
Runs gather(Host host, const std::vector<std::filesystem::path>& patterns);

Runs of_task(const Runs& runs, std::string_view task);

/// The first run that the model itself made. `gather` sees to it that there is one.
const DocumentedRun& first_of_model(const Runs& runs);

} // namespace fovea::document
