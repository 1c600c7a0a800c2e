// The shares that a comparison reports.
#pragma once

#include "runs/grid.hpp"

namespace fovea::compare {

struct Measure {
    std::string_view key; ///< in summary.json
    const char* title;
    bool (ImageResult::*among)() const;
    bool (ImageResult::*hit)() const;

    bool is_error() const { return among != &ImageResult::answered; }
};

/// Adds the measure of these images under its key.
void add_share(metrics::Estimates& into, std::vector<ImageResult> images, const Measure& measure, std::uint64_t seed);

namespace measures {

inline constexpr Measure accuracy{"accuracy", "Accuracy", &ImageResult::answered, &ImageResult::right};
inline constexpr Measure clean{"clean_accuracy", "Clean accuracy", &ImageResult::answered, &ImageResult::right_before};
inline constexpr Measure attacked{"attacked_accuracy", "Attacked accuracy", &ImageResult::answered,
                                  &ImageResult::right};
inline constexpr Measure verified{"verified_accuracy", "Verified accuracy", &ImageResult::answered,
                                  &ImageResult::verified};
inline constexpr Measure missed_before{"clean_type_ii_error", "Type II errors as taken", &ImageResult::diseased,
                                       &ImageResult::healthy_before};
inline constexpr Measure missed{"type_ii_error", "Type II errors", &ImageResult::diseased,
                                &ImageResult::called_healthy};
inline constexpr Measure alarmed{"type_i_error", "Type I errors", &ImageResult::sound, &ImageResult::called_diseased};
inline constexpr Measure sensitivity{"sensitivity", "Sensitivity", &ImageResult::diseased,
                                     &ImageResult::called_diseased};
inline constexpr Measure specificity{"specificity", "Specificity", &ImageResult::sound, &ImageResult::called_healthy};
inline constexpr Measure turned{"diseased_turned_healthy", "Turned healthy", &ImageResult::detected,
                                &ImageResult::called_healthy};

} // namespace measures
} // namespace fovea::compare
