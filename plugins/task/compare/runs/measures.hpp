// The shares that a comparison reports.
#pragma once

#include "runs/grid.hpp"

namespace fovea::compare {

struct Measure {
    std::string_view key; ///< in summary.json
    const char* title;
    bool (Seen::*among)() const;
    bool (Seen::*hit)() const;

    bool is_error() const { return among != &Seen::answered; }
};

/// Adds the measure of these images under its key.
void add_share(metrics::Estimates& into, std::vector<Seen> images, const Measure& measure, std::uint64_t seed);

namespace measures {

inline constexpr Measure accuracy{"accuracy", "Accuracy", &Seen::answered, &Seen::right};
inline constexpr Measure clean{"clean_accuracy", "Clean accuracy", &Seen::answered, &Seen::right_before};
inline constexpr Measure attacked{"attacked_accuracy", "Attacked accuracy", &Seen::answered, &Seen::right};
inline constexpr Measure verified{"verified_accuracy", "Verified accuracy", &Seen::answered, &Seen::verified};
inline constexpr Measure missed_before{"clean_type_ii_error", "Type II errors as taken", &Seen::diseased,
                                       &Seen::healthy_before};
inline constexpr Measure missed{"type_ii_error", "Type II errors", &Seen::diseased, &Seen::called_healthy};
inline constexpr Measure alarmed{"type_i_error", "Type I errors", &Seen::sound, &Seen::called_diseased};
inline constexpr Measure sensitivity{"sensitivity", "Sensitivity", &Seen::diseased, &Seen::called_diseased};
inline constexpr Measure specificity{"specificity", "Specificity", &Seen::sound, &Seen::called_healthy};
inline constexpr Measure turned{"diseased_turned_healthy", "Turned healthy", &Seen::detected, &Seen::called_healthy};

} // namespace measures
} // namespace fovea::compare
