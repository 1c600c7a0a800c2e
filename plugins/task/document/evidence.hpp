// What a document keeps of finished runs. Stored documents hold these keys, so they only ever grow.
#pragma once

#include <fovea/host.hpp>
#include <fovea/record.hpp>

#include <filesystem>

namespace fovea::document {

struct DocumentedRun {
    std::string folder;
    Value config;
    Value summary;
    Value model = {};               ///< its ModelInfo, unless the run is a comparison or a training
    Value data = {};                ///< `labels` with their counts, and the number of `patients`
    Value answer = {};              ///< the decision's rule in words
    std::vector<Value> blocks = {}; ///< of an evaluation: the table of referrals, the ROC curve and the reliability

    std::string name() const { return std::filesystem::path(folder).filename(); }
    std::string task() const { return summary["task"].text(); }

    FOVEA_RECORD(DocumentedRun, folder, config, summary, model, data, answer, blocks)
};

using Runs = std::vector<DocumentedRun>;

/// Throws an InputError unless the patterns match finished runs that are all about one model.
Runs gather(Host host, const std::vector<std::filesystem::path>& patterns);

Runs of_task(const Runs& runs, std::string_view task);

/// The first run that the model itself made. `gather` sees to it that there is one.
const DocumentedRun& first_of_model(const Runs& runs);

} // namespace fovea::document
