// What variants and finished runs share: which are tested against which.
#pragma once

#include "numerics/metrics/wording.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

namespace fovea::compare {

using metrics::p_in_words;
using metrics::significance;

/// Places in `names`, the baseline's first: every pair, or each with the one called `baseline` if that is given.
inline std::vector<std::pair<std::size_t, std::size_t>> pairs_among(const std::vector<std::string>& names,
                                                                    const std::string& baseline) {
    if (!baseline.empty() && std::ranges::find(names, baseline) == names.end())
        throw InputError(fmt::format("task.baseline is \"{}\", but nothing that is compared has that name\n"
                                     "it is one of: {}",
                                     baseline, fmt::join(names, ", ")));
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t first = 0; first < names.size(); ++first)
        for (std::size_t second = 0; second < names.size(); ++second)
            if (baseline.empty() ? first < second : names[first] == baseline && first != second)
                pairs.emplace_back(first, second);
    return pairs;
}

} // namespace fovea::compare
