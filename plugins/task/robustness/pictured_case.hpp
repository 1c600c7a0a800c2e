// The worst cases that a report shows, as the search records them.
#pragma once

#include "records.hpp"
#include "tasks/pipeline/decision.hpp"

namespace fovea::robustness {

inline constexpr const char* gallery_prefix = "gallery/";

/// What the perturbation of a case says of itself.
struct Description {
    std::string words; ///< completes "the photograph is"
    bool at_camera = false;
    bool smooth = true;

    FOVEA_RECORD(Description, words, at_camera, smooth)
};

/// The margin over two parameters of a box, with the others held at the worst case.
struct MarginMap {
    std::size_t x = 0; ///< places in the box
    std::size_t y = 0;
    std::vector<std::vector<double>> rows = {}; ///< from the lowest y up

    FOVEA_RECORD(MarginMap, x, y, rows)
};

/// One image in one case, with its pictures.
struct PicturedCase {
    std::size_t image = 0; ///< its place in the data
    std::size_t case_index = 0;
    std::string before = {}; ///< files in the run directory
    std::string after = {};
    std::optional<MarginMap> map = {};
    std::optional<std::string> masks = {}; ///< the file that shows the clean and the worst mask

    FOVEA_RECORD(PicturedCase, image, stored_as("case", case_index), before, after, map, masks)
};

/// Lower is more alarming: a break before a near miss; a diseased eye called healthy before any other; a break at
/// a slight strength before one at a great strength; then the least margin.
using Severity = std::tuple<bool, bool, double, double>;

/// `eye` is a SearchedImage, or the Answer that was read from one.
Severity severity_of(const auto& eye, std::size_t case_index, const SearchCase& where,
                     const pipeline::Decision& decision) {
    const Finding& finding = eye.findings[case_index];
    const bool disease_missed = !decision.healthy(eye.truth) && decision.healthy(finding.answer);
    const bool broken = finding.verdict == Verdict::broken;
    return {!broken, !(broken && disease_missed), broken ? where.strength.value_or(0.0) : 0, finding.margin};
}

} // namespace fovea::robustness
