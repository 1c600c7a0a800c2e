#pragma once

#include "cases.hpp"
#include "numerics/metrics/ranking.hpp"
#include "tasks/clinic/referrals.hpp"

namespace fovea::evaluate {

using metrics::Estimates;

/// The probabilities whose honesty is tested: of disease where there are two answers, else of the likeliest answer.
struct Forecasts {
    Forecasts(const LabelledAnswers& cases, const Evaluation& question);

    bool of_disease;
    std::vector<double> probabilities; ///< empty if the model gives none
    std::vector<char> happened;
};

/// Everything that is measured on a set of images.
struct Figures {
    Figures(const LabelledAnswers& cases, const Evaluation& question, std::uint64_t seed);

    Value to_value() const;

    Estimates overall;
    std::vector<int> answers;       ///< those shown: all of a few, or those of many that occur
    std::vector<Estimates> classes; ///< each of `answers` against the rest
    std::vector<Estimates> labels;  ///< how diseased each of the data's labels looks, if the decision knows health
    std::vector<std::vector<double>> confusion;
    std::optional<clinic::PatientFigures> patients;
};

metrics::Ranking ranking_of_answer(const LabelledAnswers& cases, int answer);
metrics::Ranking ranking_of_disease(const LabelledAnswers& cases);

} // namespace fovea::evaluate
