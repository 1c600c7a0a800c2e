// What the search records and the summary reads. Stored runs hold these keys, so they only ever grow.
#pragma once

#include <fovea/perturbation.hpp>

#include <fmt/format.h>

namespace fovea::pipeline {

enum class Verdict { wrong, broken, undecided, robust };
inline constexpr std::array<std::string_view, 4> verdict_names{"wrong", "broken", "undecided", "robust"};

constexpr auto names_of(Verdict) {
    return verdict_names;
}

inline std::string_view name_of(Verdict verdict) {
    return verdict_names.at(static_cast<std::size_t>(verdict));
}

/// The value of each parameter of a box.
using Theta = std::vector<double>;

/// One perturbation at one strength, searched by one optimizer.
struct SearchCase {
    std::string perturbation;
    Value strength; ///< null if the perturbation has none
    std::string optimizer;
    std::size_t sweep = 0; ///< which [[perturbation]] it comes from
    Box box = {};

    std::string strength_text() const { return strength.is_null() ? "" : fmt::to_string(strength.number()); }
    /// "geometric 0.05".
    std::string title() const { return strength.is_null() ? perturbation : perturbation + ' ' + strength_text(); }

    FOVEA_RECORD(SearchCase, perturbation, strength, optimizer, sweep, box)
};

/// Uniform samples taken after a `robust` verdict.
struct Audit {
    int samples = 0;
    int below_bound = 0;
    bool overturned = false;

    FOVEA_RECORD(Audit, samples, below_bound, overturned)
};

/// A second, deeper search after a `robust` verdict.
struct Recheck {
    std::int64_t queries = 0;
    bool overturned = false;

    FOVEA_RECORD(Recheck, queries, overturned)
};

/// What became of one image in one case.
struct Finding {
    Verdict verdict = Verdict::wrong;
    double margin = undefined; ///< the least seen, at `theta`, where the model gave `answer`
    int answer = 0;
    Theta theta = {};
    double bound = undefined;
    std::int64_t queries = 0;
    double seconds = 0;
    std::vector<double> effects = {}; ///< how far each parameter swings the margin; empty after too few queries
    std::optional<Audit> audit = {};
    std::optional<Recheck> recheck = {};
    double broken_share = undefined; ///< of the uniform samples that `chance` asks for
    bool flat = false;               ///< the margins were tied or clipped, and so gave no bound
    bool rejected = false;           ///< the quality check rejects the image at `theta`, so `answer` is the true one
    double value = undefined;        ///< of the decision's quantity, at `theta`
    double lowest = undefined;       ///< of its values at all the points that passed the check
    double highest = undefined;

    FOVEA_RECORD(Finding, verdict, margin, answer, theta, bound, queries, seconds, effects, audit, recheck,
                 broken_share, flat, rejected, value, lowest, highest)
};

/// Where an image's critical strength lies.
struct Bracket {
    double low = undefined;   ///< the greatest strength below `high` that was searched without a break
    double high = undefined;  ///< the least that breaks it; undefined if none in range does
    std::int64_t queries = 0; ///< beyond those of the listed strengths

    FOVEA_RECORD(Bracket, low, high, queries)
};

/// All that is known of one image.
struct SearchedImage {
    int truth = 0; ///< the right answer; without a label, the clean one
    int predicted = 0;
    double margin = undefined;
    std::vector<Finding> findings =
        {}; ///< one for each SearchCase; none if the quality check rejects the image as taken
    std::vector<Bracket> brackets =
        {};                   ///< with `critical`, one for each SearchCase; the strengths of a sweep share theirs
    double value = undefined; ///< of the decision's quantity, as taken

    FOVEA_RECORD(SearchedImage, truth, predicted, margin, findings, brackets, value)
};

} // namespace fovea::pipeline
