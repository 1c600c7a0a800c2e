// What a comparison keeps of a finished run. Stored comparisons hold these keys, so they only ever grow.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::compare {

/// One perturbation at one strength, searched by one optimizer. Without a perturbation: the photographs as taken.
struct ComparedCase {
    std::string perturbation = {};
    Value strength = {};
    std::string optimizer = {};
    Value definition = {}; ///< the perturbation's table, without its strength

    bool operator==(const ComparedCase&) const = default;
    /// "geometric 0.05".
    std::string title() const;
    /// The keys that say which case an entry of summary.json is about.
    Value keys() const;

    FOVEA_RECORD(ComparedCase, perturbation, strength, optimizer, definition)
};

/// What an AUC needs of one image.
struct Ranked {
    double score = undefined; ///< grows as the model leans to disease
    bool diseased = false;

    FOVEA_RECORD(Ranked, score, diseased)
};

/// Answers are places in the ComparedRun's `answers`.
struct ComparedImage {
    Item item;
    std::string hash;
    int truth = 0; ///< in a robustness run without labels, the answer as taken
    int predicted = 0;
    std::vector<std::string> verdicts = {}; ///< one for each ComparedCase
    std::vector<int> worst = {};            ///< the answer at the worst of each
    std::optional<Ranked> ranked = {};

    FOVEA_RECORD(ComparedImage, stored_as("", item), hash, truth, predicted, verdicts, worst, ranked)
};

struct ComparedRun {
    std::string folder;
    std::string task;
    Value config = {};
    std::string weights = {}; ///< their hash
    std::string part = {};    ///< of a train run's split

    std::string model = {};
    std::string data = {}; ///< for the images without a source
    std::string group = {};
    std::string baseline = {};

    std::vector<std::string> answers = {}; ///< none from a detector without a threshold
    std::vector<bool> healthy = {};        ///< for each answer; empty if not known
    std::vector<ComparedCase> cases = {};
    std::vector<ComparedImage> eyes = {};
    Value figures = {}; ///< `auc` and its `intervals`, and the same under `sources.NAME`
    std::vector<std::string> warnings = {};
    std::optional<std::size_t> trained_on = {};

    const std::string& data_of(const ComparedImage& eye) const {
        return eye.item.source.empty() ? data : eye.item.source;
    }

    FOVEA_RECORD(ComparedRun, folder, task, config, weights, part, model, data, group, baseline, answers, healthy,
                 cases, eyes, figures, warnings, trained_on)
};

/// Throws an InputError if the run cannot be compared. `healthy` names answers, for a run whose config did not.
ComparedRun read_entry(Host host, const std::filesystem::path& folder, const std::vector<std::string>& healthy);

/// Fills in each `model` and `data` that is empty, from the folders' names and what the runs have in common.
void name_entries(std::vector<ComparedRun>& entries);

} // namespace fovea::compare
