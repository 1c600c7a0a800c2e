// What every task that works image by image records. Stored runs hold these keys, so they only ever grow.
#pragma once

#include <fovea/dataset.hpp>

namespace fovea::pipeline {

inline constexpr const char* setup_key = "setup";
inline constexpr const char* image_prefix = "image/";

/// What a run was made from.
struct SetupRecord {
    std::size_t images = 0;
    std::string listing = {}; ///< the hash of their names and labels
    Value model = {};         ///< its ModelInfo as it was stored, if there is a model
    Value details = {};       ///< the task's own

    FOVEA_RECORD(SetupRecord, images, listing, model, details)
};

/// What the model made of an image as taken.
struct Prediction {
    std::vector<float> outputs = {};
    std::optional<double> probability = {}; ///< of disease, by the calibrator

    FOVEA_RECORD(Prediction, outputs, probability)
};

/// What became of its mask, on the photograph. Each list has an entry for each structure.
struct Segmentation {
    std::vector<double> areas = {}; ///< shares of the photograph
    std::vector<double> dices = {}; ///< none without a true mask
    std::vector<std::string> files = {};

    FOVEA_RECORD(Segmentation, areas, dices, files)
};

/// What the quality check made of it.
struct Grading {
    bool gradable = true;
    double quality_margin = undefined;
    std::optional<std::string> reason = {}; ///< the check's, or else the model's own

    FOVEA_RECORD(Grading, gradable, quality_margin, reason)
};

/// Counts towards the run's totals.
struct Cost {
    std::int64_t forward_passes = 0;
    std::optional<double> model_seconds = {};
    std::optional<std::string> arithmetic = {}; ///< what its searches could explore in

    FOVEA_RECORD(Cost, forward_passes, model_seconds, arithmetic)
};

/// The record of an image, as it is read. What its task did not record keeps its default.
struct ImageRecord {
    Item item = {};
    std::size_t index = 0; ///< its place in the Data
    std::string hash = {};
    std::optional<std::string> mask_hash = {}; ///< of the true mask, if the model was judged by one
    Prediction prediction = {};
    std::optional<Segmentation> segmentation = {};
    Grading grading = {};
    Cost cost = {};
    Value all = {}; ///< with the task's own fields

    FOVEA_RECORD(ImageRecord, stored_as("", item), index, hash, mask_hash, stored_as("", prediction), segmentation,
                 stored_as("", grading), stored_as("", cost), stored_as("", all))
};

} // namespace fovea::pipeline
