// A camera fault's plugin defines `fault` and links support::fault, which makes a perturbation of it. The keys, the box
// and the export are thus compiled once for all of them.
#pragma once

#include "imaging/optics/words.hpp"

#include <fovea/image.hpp>

#include <optional>

namespace fovea::optics {

struct FaultParameter {
    const char* name;
    const char* help;
    std::array<double, 2> range;  ///< at strength 1
    std::array<double, 2> limits; ///< of a range that the config gives outright
    /// The value that changes nothing, from which the strength widens the range. A parameter that says where or how
    /// large the fault is has none, and keeps its range.
    std::optional<double> neutral = 0;
    const char* unit = "";
};

struct Fault {
    const char* name;
    const char* about;
    std::vector<FaultParameter> parameters; ///< at most four
    /// Completes "the photograph is", given the size of each parameter where it is furthest from neutral.
    std::string (*in_words)(std::span<const double> most);
    /// It is not called where every parameter is neutral.
    void (*apply)(ConstImage in, std::span<const double> theta, std::uint64_t seed, Image out);
    bool smooth = true;
    /// For a fault that hides a part of the photograph: blacks out that part of other planes.
    void (*hide)(ConstImage photograph, std::span<const double> theta, ConstImage planes, Image out) = nullptr;
};

extern const Fault fault;

} // namespace fovea::optics
