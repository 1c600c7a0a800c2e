#pragma once

#include "summary/findings.hpp"

namespace fovea::robustness {

/// The share of some images that are right: as taken, after the search, and by the estimated bound.
struct Shares {
    blocks::Estimate clean;
    blocks::Estimate attacked;
    blocks::Estimate verified;
};

struct AuditFigures {
    std::size_t audited = 0;
    std::size_t overturned = 0;
    std::size_t bound_too_high = 0; ///< searches in which some sample fell below the bound
    std::size_t samples = 0;
    std::size_t samples_below_bound = 0;
};

struct RecheckFigures {
    std::size_t searched = 0;
    std::size_t overturned = 0;
    std::int64_t queries = 0;
    blocks::Estimate overturned_share;
};

/// The result of one case over some of the images.
struct Figures {
    Figures(const Findings& findings, std::size_t case_index, const std::vector<std::size_t>& chosen,
            std::uint64_t seed);

    std::size_t count(Verdict verdict) const { return verdicts[static_cast<std::size_t>(verdict)]; }
    std::size_t searched() const { return images - count(Verdict::wrong); }
    double mean_queries() const { return static_cast<double>(queries) / static_cast<double>(searched()); }

    std::size_t images = 0;
    std::array<std::size_t, verdict_names.size()> verdicts{};
    Shares accuracy;
    blocks::Estimate attack_success;
    std::optional<Shares> sensitivity; ///< with two answers, of which one is healthy
    std::optional<Shares> specificity;
    std::size_t diseased = 0;       ///< diseased eyes that the model gets right as taken
    std::size_t turned_healthy = 0; ///< those whose worst case is called healthy
    blocks::Estimate turned_healthy_share;
    std::int64_t queries = 0;
    double seconds = 0;
    std::size_t flat = 0; ///< searches whose margins were tied or clipped
    AuditFigures audit;
    RecheckFigures recheck;
    std::optional<blocks::Estimate> chance_accuracy;
};

/// Right answers against the answers at the worst case. Of many answers, only those that occur are kept.
blocks::Matrix transitions(const Findings& findings, std::size_t case_index);

/// With 95% confidence, less than this share of a box breaks an image that `samples` uniform samples did not.
double audit_guarantee(int samples);

/// An entry of `results` in summary.json.
Value result_entry(const Findings& findings, std::size_t case_index, const Figures& figures, const Options& options);

} // namespace fovea::robustness
