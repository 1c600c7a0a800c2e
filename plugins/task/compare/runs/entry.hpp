// What a comparison keeps of a finished run. Stored comparisons hold these keys, so they only ever grow.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::compare {

/// One perturbation at one strength, searched by one optimizer. Without a perturbation: the photographs as taken.
struct Case {
    std::string perturbation = {};
    Value strength = {};
    std::string optimizer = {};
    Value definition = {}; ///< the perturbation's table, without its strength

    bool operator==(const Case&) const = default;
    /// "geometric 0.05".
    std::string title() const;
    /// The keys that say which case an entry of summary.json is about.
    Value keys() const;

    Value to_value() const;
    static Case from_value(const Value& value);
};

/// What an AUC needs of one image.
struct Ranked {
    double score = undefined; ///< grows as the model leans to disease
    bool diseased = false;

    Value to_value() const { return Value::table({{"score", score}, {"diseased", diseased}}); }
    static Ranked from_value(const Value& value) { return {value["score"].number(), value["diseased"].as<bool>()}; }
};

/// Answers are places in the Entry's `answers`.
struct Eye {
    Item item;
    std::string hash;
    int truth = 0; ///< in a robustness run without labels, the answer as taken
    int predicted = 0;
    std::vector<std::string> verdicts = {}; ///< one for each Case
    std::vector<int> worst = {};            ///< the answer at the worst of each
    std::optional<Ranked> ranked = {};

    Value to_value() const;
    static Eye from_value(const Value& value);
};

struct Entry {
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
    std::vector<Case> cases = {};
    std::vector<Eye> eyes = {};
    Value figures = {}; ///< `auc` and its `intervals`, and the same under `sources.NAME`
    std::vector<std::string> warnings = {};
    std::optional<std::size_t> trained_on = {};

    const std::string& data_of(const Eye& eye) const { return eye.item.source.empty() ? data : eye.item.source; }

    Value to_value() const;
    static Entry from_value(const Value& value);
};

/// Throws an InputError if the run cannot be compared. `healthy` names answers, for a run whose config did not.
Entry read_entry(const std::filesystem::path& folder, const Value& config, const std::vector<std::string>& healthy);

/// Fills in each `model` and `data` that is empty, from the folders' names and what the runs have in common.
void name_entries(std::vector<Entry>& entries);

} // namespace fovea::compare
