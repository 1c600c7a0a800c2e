#pragma once

#include "functions.hpp"

#include <fovea/optimizer.hpp>
#include <fovea/task.hpp>

namespace fovea::minimize {

/// All that one search did: the task's only record. Points and cells are in the unit cube.
struct Trace {
    std::string optimizer;
    std::vector<std::vector<double>> points = {};
    std::vector<double> values = {};
    std::vector<double> bounds = {}; ///< as estimated once each value was known
    std::vector<Region> cells = {};  ///< only in one or two dimensions

    FOVEA_RECORD(Trace, optimizer, points, values, bounds, cells)
    /// `query,value,best,lower_bound`, a row a query.
    std::string csv() const;
    /// The trace must not be empty.
    Summary summary(const Function& function) const;
};

} // namespace fovea::minimize
