#pragma once

#include "tasks/results/measure.hpp"
#include "tasks/results/tables.hpp"

/// A table of answers of a model that refers from a probability of 0.5 up.
struct Eyes : fovea::results::AnswerTable {
    Eyes() {
        question = {.answers = {"healthy", "diseased"},
                    .healthy = {true, false},
                    .grades = {0, 1},
                    .ranks = true,
                    .has_probabilities = true,
                    .names_patients = true,
                    .prevalence = 0.08};
    }

    fovea::results::Answer& add(int patient, bool diseased, double probability) {
        const bool referred = probability >= 0.5;
        return answers.emplace_back(fovea::results::Answer{.patient = patient,
                                                           .truth = diseased ? 1 : 0,
                                                           .predicted = referred ? 1 : 0,
                                                           .right = diseased == referred,
                                                           .suspicion = probability,
                                                           .probability = probability});
    }

    fovea::results::Rows rows() const { return fovea::results::Rows::of(*this); }
};
