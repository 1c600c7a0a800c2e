#pragma once

#include "runs/entry.hpp"
#include "tasks/clinic/referrals.hpp"

#include <array>

namespace fovea::compare {

/// What one model made of one image, in one case.
struct ImageResult {
    const ComparedRun* entry;
    const ComparedImage* eye;
    std::optional<std::size_t> search = {}; ///< the entry's case; none for the photograph as taken

    bool answered() const { return !entry->answers.empty(); }
    int answer() const { return search ? eye->worst.at(*search) : eye->predicted; }
    const std::string& name_of(int answer) const { return entry->answers.at(answer); }
    std::string_view verdict() const { return search ? std::string_view(eye->verdicts.at(*search)) : ""; }

    bool right_before() const {
        return eye->verdicts.empty() ? eye->predicted == eye->truth : eye->verdicts.front() != "wrong";
    }
    bool right() const { return right_before() && verdict() != "broken"; }
    bool verified() const { return verdict() == "robust"; }
    bool diseased() const { return !entry->healthy.empty() && !entry->healthy.at(eye->truth); }
    bool sound() const { return !entry->healthy.empty() && entry->healthy.at(eye->truth); }
    bool detected() const { return diseased() && right_before(); }
    bool healthy_before() const { return entry->healthy.at(eye->predicted); }
    bool called_healthy() const { return entry->healthy.at(answer()); }
    bool called_diseased() const { return !called_healthy(); }
    clinic::Referral referral(int patient) const {
        return {patient, diseased(), !healthy_before(), healthy_before() != called_healthy()};
    }
};

/// By a key that the same photograph has in every run, whatever its name there.
using Cell = std::map<std::string, ImageResult>;

/// For each image, the place of the first that is of its patient. Two runs may use one name for two patients.
std::vector<int> patients_of(const std::vector<ImageResult>& images);

/// One model, or a group of them.
struct Side {
    std::string name;
    std::vector<std::size_t> models;
};

/// Models by data sets by cases.
class Grid {
public:
    /// Refers to `entries`. Throws an InputError at names that contradict each other.
    Grid(const std::vector<ComparedRun>& entries, const std::string& baseline);

    const std::vector<std::string>& models() const { return models_; }
    const std::vector<std::string>& data() const { return data_; }
    /// The first is the photographs as taken. They name their optimizer only if some run has several.
    const std::vector<ComparedCase>& cases() const { return cases_; }
    bool attacked() const { return cases_.size() > 1; }
    bool knows_health() const { return knows_health_; }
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
    bool knows_health_ = false;
    std::map<std::array<std::size_t, 3>, Cell> cells_;
    std::vector<Side> groups_;
    std::vector<std::pair<Side, Side>> pairs_;
    std::vector<std::string> notes_;
};

/// Whether both have an answer, and the same one would be right.
bool comparable(const ImageResult& a, const ImageResult& b);

} // namespace fovea::compare
