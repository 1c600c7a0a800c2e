// Figures as they stand in a sentence.
#pragma once

#include <fovea/blocks.hpp>

#include <fmt/format.h>

namespace fovea::metrics {

/// "62%". Near either end it keeps the digits that tell a share from none, or from all.
inline std::string percent(double share) {
    if (share > 0.9995 && share < 1) return "over 99.9%";
    const bool extreme = (share > 0 && share < 0.1) || (share > 0.99 && share < 1);
    return extreme ? fmt::format("{:.{}g}%", 100 * share, share < 0.5 ? 2 : 3) : fmt::format("{:.0f}%", 100 * share);
}

/// "62% (95% interval: 55% to 68%)".
inline std::string share_in_words(const blocks::Estimate& share) {
    return fmt::format("{} (95% interval: {} to {})", percent(share.value), percent(share.low), percent(share.high));
}

} // namespace fovea::metrics
