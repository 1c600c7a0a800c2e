#pragma once

#include "summary/findings.hpp"

namespace fovea::robustness {

/// The result of one case, over all the images.
struct Figures {
    Figures(const Findings& findings, std::size_t case_index, const Options& options);

    std::size_t count(Verdict verdict) const { return entry[name_of(verdict)].as<std::size_t>(); }
    std::size_t searched() const { return rows.size() - count(Verdict::wrong); }
    blocks::Estimate estimate(const char* key) const;

    results::Rows rows;
    Value entry;                    ///< of `results` in summary.json
    std::size_t diseased = 0;       ///< diseased eyes that the model gets right as taken
    std::size_t turned_healthy = 0; ///< those whose worst case is called healthy
};

/// The figures of a search that stand in its summary.
results::Keys figure_keys();

/// Right answers against the answers at the worst case.
blocks::Matrix transitions(const Findings& findings, std::size_t case_index);

} // namespace fovea::robustness
