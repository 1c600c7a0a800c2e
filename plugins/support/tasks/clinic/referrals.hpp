// Who is referred: photograph by photograph, patient by patient, and in a clinic's population.
#pragma once

#include "numerics/metrics/estimates.hpp"

namespace fovea::clinic {

/// What became of one photograph, or of one patient.
struct Referral {
    int patient = 0;
    bool diseased = false;
    bool referred = false;
    bool turnable = false; ///< an attack can reverse `referred`
};

using Referrals = std::vector<Referral>;

/// One for each patient, in the order of their numbers. A patient is diseased if any photograph is, and referred if
/// any is. An attack does its worst: it has a diseased patient missed if it can turn every referred photograph, and a
/// healthy one referred if it can turn any.
Referrals by_patient(const Referrals& photographs);

/// With a 95% interval that counts a patient's photographs together.
blocks::Estimate sensitivity(const Referrals& referrals, std::uint64_t seed = 0);
blocks::Estimate specificity(const Referrals& referrals, std::uint64_t seed = 0);

/// Adds `ppv`, `npv` and `referrals_per_1000`, by Bayes's rule, for a population with this share of disease.
void add_predictive_values(metrics::Estimates& into, const Referrals& referrals, double prevalence, std::uint64_t seed);

/// `patients` in a summary.
struct PatientFigures {
    /// Gives `sensitivity` and `specificity`.
    explicit PatientFigures(const Referrals& photographs);

    Value to_value() const;

    Referrals patients;
    metrics::Estimates estimates;
};

} // namespace fovea::clinic
