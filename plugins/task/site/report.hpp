#pragma once

#include "tasks/home/home.hpp"

namespace fovea::site {

/// All that a run keeps of its home.
struct Home {
    home::Photographs photographs;
    Value behaviour; ///< see `behaviour_of`
    Value figures;   ///< those that the clinic would rely on

    FOVEA_RECORD(Home, photographs, behaviour, figures)
};

/// The verdict on all the photographs and on each stratum, and with labels the estimate.
Summary report(const results::RecordedAnswers& answers, const Home& home, std::uint64_t seed);

} // namespace fovea::site
