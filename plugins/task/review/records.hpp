// What a review records, and its summary reads. Stored runs hold these keys, so they only ever grow.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::review {

/// The worst case of one photograph at one strength.
struct Worst {
    std::vector<double> theta = {};
    double margin = 0;
    std::string verdict = {};
    std::string prediction = {};

    bool broken() const { return verdict == "broken"; }

    FOVEA_RECORD(Worst, theta, margin, verdict, prediction)
};

/// One [[perturbation]] of the robustness run.
struct Sweep {
    std::string name;
    std::vector<Value> strengths = {}; ///< rising; one null if it has none

    FOVEA_RECORD(Sweep, name, strengths)
};

/// One screen of the page: a photograph under one perturbation. Rank 0 is the original, and rank r is `worst[r - 1]`.
struct ReviewCase {
    std::string id; ///< all that the page and the answers know it by
    Item item = {};
    std::string hash = {}; ///< of the photograph
    std::size_t sweep = 0;
    std::vector<Worst> worst = {};

    FOVEA_RECORD(ReviewCase, id, item, hash, sweep, worst)
};

/// All that one reviewer said.
struct ReviewerAnswers {
    std::string reviewer;
    bool made_up = false;                                    ///< by a program, for a test
    std::size_t shown = 0;                                   ///< cases on the reviewer's page
    std::map<std::string, std::vector<int>> unreadable = {}; ///< the ranks marked, by the id of each case answered

    FOVEA_RECORD(ReviewerAnswers, reviewer, made_up, shown, unreadable)
};

/// The whole of a review. A rerun that finds other answers records a new one, and the last counts.
struct Study {
    std::string review = {};  ///< its identity
    std::size_t possible = 0; ///< cases that the robustness run offers
    std::size_t shown = 0;    ///< those on this run's page
    std::vector<Sweep> sweeps = {};
    std::vector<ReviewCase> cases = {}; ///< those that somebody answered
    std::vector<ReviewerAnswers> reviewers = {};
    std::vector<std::string> warnings = {}; ///< about the files of answers
    std::optional<std::string> system = {}; ///< the hash of that which the robustness run tested

    FOVEA_RECORD(Study, review, possible, shown, sweeps, cases, stored_as("sheets", reviewers),
                 stored_as("doubts", warnings), system)
};

} // namespace fovea::review
