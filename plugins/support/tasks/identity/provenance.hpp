// What weights, a threshold or a detector's bank were fitted to, and which photographs of a run they have seen.
#pragma once

#include "tasks/identity/system.hpp"

#include <fovea/dataset.hpp>
#include <fovea/run.hpp>

#include <set>

namespace fovea::pipeline {

/// It holds hashes, and never a name.
struct Provenance {
    System system = {};
    std::set<std::string> photographs = {};
    std::set<std::string> patients = {};
    std::vector<float> trial = {}; ///< the model's `trial_outputs`, if they are known

    /// `dataset` lists the item.
    void add_patient(const Dataset& dataset, const Item& item);
    bool has_patient(const Dataset& dataset, const Item& item) const;
    bool empty() const { return photographs.empty() && patients.empty(); }

    Value to_value() const;
    static Provenance from_value(const Value& value);
};

/// What a model and those that it is built around have learned from, as far as the files beside their weights say.
Provenance provenance_of(const Instance& model);
/// Writes those files into this folder of a run.
void write_provenance(Run run, const std::string& folder, const Provenance& provenance);

/// A photograph of a run that something fitted has seen, or whose patient it has.
struct Overlap {
    std::string image = {};
    bool by_threshold = false; ///< else by the weights
    bool as_patient = false;

    FOVEA_RECORD(Overlap, image, by_threshold, as_patient)
};

/// `hash` is that of the item's photograph.
std::optional<Overlap> overlap_of(const Provenance& weights, const Provenance& threshold, const Dataset& dataset,
                                  const Item& item, const std::string& hash);

/// One for each kind of overlap among so many `images`.
std::vector<std::string> warnings_of(const std::vector<Overlap>& overlaps, std::size_t images);

} // namespace fovea::pipeline
