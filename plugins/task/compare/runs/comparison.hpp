#pragma once

#include "runs/entry.hpp"

#include <array>

namespace fovea::compare {

/// What one model made of one image, in one case.
struct ImageResult {
    const ComparedRun* entry;
    results::Row taken; ///< with the case's finding, if any. No two runs share the number of a patient
    results::Row worst;
    bool bounded = true;

    bool answered() const { return entry->question().decides; }
    const std::string& name_of(int answer) const { return entry->question().answers.at(answer); }
    const std::string& answer() const { return name_of(worst.predicted); }
    std::string_view verdict() const {
        return taken.finding != nullptr ? pipeline::name_of(taken.finding->verdict) : "";
    }
};

/// By a key that the same photograph has in every run, whatever its name there.
using Cell = std::map<std::string, ImageResult>;

/// As taken. Where they come from several runs, these may list their answers in different orders, and their scores are
/// on different scales; so the answers are numbered anew, and nothing is ranked.
results::Rows rows_of(const Cell& cell);

/// One model, or a group of them.
struct Side {
    std::string name;
    std::vector<std::size_t> models;
};

/// Models by data sets by cases.
class Comparison {
public:
    /// Refers to `entries`. Throws an InputError at names that contradict each other.
    Comparison(const std::vector<ComparedRun>& entries, const std::string& baseline);

    const std::vector<std::string>& models() const { return models_; }
    const std::vector<std::string>& data() const { return data_; }
    /// The first is the photographs as taken. They name their optimizer only if some run has several.
    const std::vector<ComparedCase>& cases() const { return cases_; }
    bool attacked() const { return cases_.size() > 1; }
    /// Empty if no run has it.
    const Cell& cell(std::size_t model, std::size_t data, std::size_t of_case) const;
    /// Says so if the model gives one answer to all the photographs as taken, though they differ; else empty.
    std::string indifference(std::size_t model, std::size_t data) const;

    /// A model without a group is one by itself.
    const std::vector<Side>& groups() const { return groups_; }
    /// What is tested, each with its baseline first.
    const std::vector<std::pair<Side, Side>>& pairs() const { return pairs_; }
    /// What a reader must know before trusting the figures.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    std::size_t place_of(ComparedCase wanted, bool by_optimizer, const ComparedRun& entry);
    void add(const ComparedRun& entry, bool by_optimizer);
    void form_pairs(const std::vector<ComparedRun>& entries, const std::string& baseline);
    void note_overlap(const Side& first, const Side& second);

    std::vector<std::string> models_;
    std::vector<std::string> data_;
    std::vector<ComparedCase> cases_{{}};
    std::vector<ComparedCase> cases_as_run_{{}}; ///< before two of one name were told apart
    int patients_ = 0;                           ///< numbers given out
    std::map<std::array<std::size_t, 3>, Cell> cells_;
    std::vector<Side> groups_;
    std::vector<std::pair<Side, Side>> pairs_;
    std::vector<std::string> notes_;
};

/// Whether both have an answer, and the same one would be right.
bool comparable(const ImageResult& a, const ImageResult& b);

} // namespace fovea::compare
