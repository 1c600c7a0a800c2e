// What `explain` records of an image. Stored runs hold these keys, so they only ever grow.
#pragma once

#include "deletion.hpp"
#include "lesions.hpp"

namespace fovea::explain {

/// One explainer's map of one image. The names are of files in the run directory.
struct DrawnMap {
    std::string file = {};
    double pixel_auc = undefined;
    Curve deletion = {};
    bool blank = false; ///< nothing of it shows in the overlay
    std::string overlay = {};
    std::string picture = {}; ///< the overlay as the report shows it

    FOVEA_RECORD(DrawnMap, file, pixel_auc, deletion, blank, overlay, picture)
};

struct ExplainedImage {
    std::vector<float> outputs = {};
    std::string explained = {};                ///< the class, if the model has any
    std::map<std::string, DrawnMap> maps = {}; ///< by explainer
    Curve deletion_random = {};
    std::map<std::string, MaskOverlap> overlaps = {}; ///< by explainer; none without a mask
    std::string photograph = {};
    std::optional<std::string> lesions = {}; ///< the picture of the mask
    double picture_bytes = 0;

    FOVEA_RECORD(ExplainedImage, outputs, explained, maps, deletion_random, stored_as("tallies", overlaps), photograph,
                 lesions, picture_bytes)
};

} // namespace fovea::explain
