#include "kernel/core/config/spelling.hpp"

#include <algorithm>
#include <cctype>

namespace fovea::kernel {
namespace {

bool alike(char a, char b) {
    const auto fold = [](char c) { return c == '-' ? '_' : std::tolower(static_cast<unsigned char>(c)); };
    return fold(a) == fold(b);
}

/// Insertions, deletions, substitutions and swaps of neighbours (optimal string alignment).
std::size_t edits(std::string_view a, std::string_view b) {
    std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = std::min(
                {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost.back().back();
}

} // namespace

std::string suggestion(std::string_view word, const std::vector<std::string>& known) {
    word = word.substr(0, 64);
    const std::size_t too_far = std::max<std::size_t>(2, word.size() / 3) + 1;
    std::size_t least = too_far;
    std::string nearest;
    for (const std::string& candidate : known) {
        std::size_t distance = edits(word, candidate);
        // "blur" for "motion-blur" counts, but after any true misspelling.
        if (word.size() > 2 && candidate.find(word) != std::string::npos) distance = std::min(distance, too_far - 1);
        if (distance >= least) continue;
        least = distance;
        nearest = candidate;
    }
    return nearest.empty() ? "" : "did you mean \"" + nearest + "\"? ";
}

} // namespace fovea::kernel
