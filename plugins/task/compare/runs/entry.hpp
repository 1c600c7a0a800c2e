// What a comparison keeps of a finished run.
#pragma once

#include "tasks/identity/system.hpp"
#include "tasks/results/tables.hpp"

#include <fovea/host.hpp>

namespace fovea::compare {

/// One perturbation at one strength, searched by one optimizer. Without a perturbation: the photographs as taken.
struct ComparedCase {
    std::string perturbation = {};
    Value strength = {};
    std::string optimizer = {};
    Value definition = {}; ///< the perturbation's table, without its strength

    bool operator==(const ComparedCase&) const = default;

    /// The keys that say which case an entry of summary.json is about.
    Value keys() const {
        Value keys;
        keys.set("perturbation", perturbation.empty() ? Value() : perturbation).set("strength", strength);
        return optimizer.empty() ? keys : keys.set("optimizer", optimizer);
    }
    /// "geometric 0.05".
    std::string title() const { return results::case_title(keys()) + (optimizer.empty() ? "" : ", " + optimizer); }

    FOVEA_RECORD(ComparedCase, perturbation, strength, optimizer, definition)
};

struct ComparedRun {
    std::string folder;
    std::string task;
    Value config = {};
    std::optional<pipeline::System> system = {}; ///< a training has none
    std::string part = {};                       ///< of a train run's split
    std::string model = {};
    std::string data = {}; ///< for the images without a source, or for all if `pools_sources`
    bool pools_sources = false;
    std::string group = {};
    std::string baseline = {};
    std::vector<ComparedCase> cases = {};
    std::vector<bool> bounded = {}; ///< for each case, whether a search of it can end `robust`
    results::AnswerTable table = {};
    std::vector<std::string> warnings = {};
    std::optional<std::size_t> trained_on = {};

    const results::Question& question() const { return table.question; }
    /// The photographs that have both an answer and a right one.
    results::Rows rows() const {
        return results::Rows::of(table).where([](const results::Row& row) {
            return row.of->status == results::Status::answered && row.truth != results::Answer::unknown;
        });
    }
    /// Whether it was judged by labels or true masks.
    bool labelled() const {
        const results::Answer& first = *rows().all.front().of;
        return question().quantity ? first.has_true_value() : !first.item.label.empty();
    }
    const std::string& data_of(const Item& item) const {
        return item.source.empty() || pools_sources ? data : item.source;
    }

    FOVEA_RECORD(ComparedRun, folder, task, config, system, part, model, data, pools_sources, group, baseline, cases,
                 bounded, table, warnings, trained_on)
};

/// Throws an InputError if the run cannot be compared. `healthy` names answers, for a run whose config did not.
ComparedRun read_entry(Host host, const std::filesystem::path& folder, const std::vector<std::string>& healthy);

/// Fills in each `model` and `data` that is empty, from the folders' names and what the runs have in common.
void name_entries(std::vector<ComparedRun>& entries);

} // namespace fovea::compare
