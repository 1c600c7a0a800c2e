#pragma once

#include "tasks/identity/provenance.hpp"

#include <fovea/calibrator.hpp>

namespace fovea::calibration {

/// What calibrator.json holds.
struct Fitted {
    std::string type; ///< the plugin that made `fit`, and reads it
    Value fit;
    double diseased_share = undefined; ///< among the scores that were fitted
    std::optional<double> prevalence = {};
    double threshold = undefined; ///< on the raw score: from here up the answer is "diseased"
    /// From the 5% quantile of the healthy scores to the 95% quantile of the diseased. Beyond, the fit rests on little.
    Range support = {};
    std::string weights = {};              ///< the hash of the model that gave the scores, if known
    std::vector<std::string> healthy = {}; ///< the labels that counted as healthy, if known

    /// A classifier's score is its log odds of disease, which stay exact where a probability rounds to 1.
    bool of_classifier = false;
    std::map<std::string, std::vector<std::string>> groups = {}; ///< with `select`, a classifier's [decision]
    std::string select = {};

    Value options = {};                    ///< those of the plugin's own keys that `fit` does not hold
    std::optional<Calibrator> plugin = {}; ///< not stored; it saves making one for each use
    pipeline::Provenance fitted_to = {};

    /// "a score of 2.5", or "a raw probability of 0.31 (log odds -0.8)".
    std::string threshold_in_words() const;

    bool supports(double score) const { return score >= support.low && score <= support.high; }

    /// For records and summaries. It leaves out `fitted_to`, which grows with the data, and so is of format 1.
    Value to_value() const;
    Value to_file() const;
    static Fitted from_value(const Value& value);
};

/// What `Fitted::options` keeps of the calibrator that made this fit.
Value options_beside(const Value& fit, const Calibrator& calibrator);

double logit(double probability);
double logistic(double log_odds);

/// `threshold`, as files and summaries hold it: a detector's score, or a classifier's own probability of disease with
/// `threshold_log_odds` beside it.
Value threshold_figures(double threshold, bool of_classifier);

/// Reads the file that a [calibrator] table names as `fitted`. The table's `prevalence` wins over the file's.
Fitted read_fitted(Host host, const Value& table);

/// The probability of disease at each score, at the prevalence if there is one.
std::vector<double> probabilities(Host host, const Fitted& fitted, std::span<const double> scores);

} // namespace fovea::calibration
