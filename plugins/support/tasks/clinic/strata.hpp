// Figures by sex, age band, camera or any other column, and whether the worst served group differs by more than chance.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::clinic {

/// The images that have one value in one column.
struct Stratum {
    std::string column;
    std::string value;
    std::vector<std::size_t> images = {};
};

/// Column by column; within each, numbers and bands rise, and words follow.
std::vector<Stratum> strata_of(const std::vector<Item>& items);

/// `strata` in a summary: what `measure` gives for each, under its column and value. Null if there are none.
Value by_stratum(const std::vector<Stratum>& strata, const std::function<Value(const Stratum&)>& measure);

/// A share, such as the sensitivity, image by image.
struct Outcomes {
    std::string figure;
    std::vector<std::optional<bool>> hits = {}; ///< empty for an image that does not count
};

/// The stratum of a column in which a figure is lowest.
struct Gap {
    std::string column;
    std::string figure;
    std::string stratum;
    double value = undefined;
    double others = undefined; ///< the figure of the other strata together
    double p = undefined;      ///< allows for having picked the lowest
    double p_holm = undefined; ///< and for the number of gaps
};

/// One for each column and figure that two strata have. `patients` has a number for each image, or is empty.
///
/// The test is Fisher's exact one of that stratum against the others, one-sided and times the number of strata. Its
/// counts are divided by the design effect of the patients (Rao and Scott, 1992).
std::vector<Gap> worst_strata(const std::vector<Stratum>& strata, const std::vector<int>& patients,
                              const std::vector<Outcomes>& figures);

/// `worst_strata` in a summary, by column and figure. Null if there are none.
Value to_value(const std::vector<Gap>& gaps);
/// A sentence on the gap that is least likely to be chance. There must be one.
std::string clearest_gap(const std::vector<Gap>& gaps);

} // namespace fovea::clinic
