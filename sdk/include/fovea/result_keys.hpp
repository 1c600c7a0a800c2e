#pragma once

#include <array>

namespace fovea {

/// A key that tells one entry of a summary's `results` from another. A `[[require]]` can select by each.
struct ResultKey {
    const char* name;
    const char* type; ///< text or number
    const char* lead; ///< what stands before its value when a result is named in a sentence
    const char* help;
    /// If set, the key selects no entry, but a table within each: `source = "a"` means the figures in `sources.a`.
    const char* within = nullptr;
};

inline constexpr std::array result_keys{
    ResultKey{"model", "text", " of ", "Only the results of this model, in a comparison"},
    ResultKey{"variant", "text", " of ", "Only the results of this variant, in a comparison"},
    ResultKey{"data", "text", " on ", "Only the results on this data set, in a comparison"},
    ResultKey{"perturbation", "text", " for ", "Only the results for this perturbation"},
    ResultKey{"strength", "number", " ", "Only the results at this strength"},
    ResultKey{"optimizer", "text", " with ", "Only the results of this optimizer"},
    ResultKey{"source", "text", " in ", "The figure for the images of this source", "sources"}};

} // namespace fovea
