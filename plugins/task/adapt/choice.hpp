// Chooses among the ways to adapt a model, by cross-validation over patients.
#pragma once

#include "fitting.hpp"

namespace fovea::adapt {

/// One way, with what it reads of each labelled photograph.
struct Candidate {
    std::string name;
    bool renormalised = false; ///< it reads the network with new batch-norm statistics
    /// By how many standard errors it must beat the best of those before it.
    double doubt = 1;
    std::function<Head(const Examples&)> fit;
    Examples examples = {};
};

/// What one way scored for each labelled photograph, when it was fitted without that patient. Above 0 is diseased.
struct Trial {
    std::string name = {};
    Numbers scores = {};

    FOVEA_RECORD(Trial, name, scores)
};

struct Choice {
    std::size_t kept = 0;
    std::vector<Trial> trials = {}; ///< one for each candidate
    /// The scores when the choice too is made without the patient, so that it cannot flatter them.
    Numbers honest = {};

    FOVEA_RECORD(Choice, kept, trials, honest)
};

/// The first candidate is the model as it is. Each side needs three patients.
Choice choose(const std::vector<Candidate>& candidates, const std::vector<int>& patients);

/// What turns such scores into log odds, where the two sides are equally common.
double log_odds_scale(const Numbers& scores, const Examples& examples);

} // namespace fovea::adapt
