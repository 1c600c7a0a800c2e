#pragma once

#include "options.hpp"

#include <fovea/grid.hpp>

namespace fovea::compare {

struct Variant {
    std::string name;
    Value overrides; ///< by dotted key
    Value config;    ///< the whole config of its first fold

    /// Its run is in variants/NAME/fold-N.
    Combination in_fold(int fold) const;
};

/// Throws an InputError at a name that cannot be a folder's, and at a key that would change what is measured.
std::vector<Variant> read_variants(const Options& options);

std::vector<std::string> names_of(const std::vector<Variant>& variants);

} // namespace fovea::compare
