#pragma once

#include "tasks/pipeline/decision.hpp"

#include <fovea/record.hpp>

namespace fovea::calibration {
struct Fitted;
}

namespace fovea::pipeline {

class ImageRecords;

/// All that an answer depends on. Each part is a table of settings, each in one spelling. A part or a setting that is
/// null is not known; a part that the system does without is an empty table.
struct System {
    Value weights = {};
    Value preprocessing = {};
    Value decision = {};
    Value calibrator = {};
    Value quality = {};

    /// For people to quote. Match systems by `differences`, which allows for a live model's rounding.
    std::string hash() const;

    FOVEA_RECORD(System, weights, preprocessing, decision, calibrator, quality)
};

std::string hash_of_part(const Value& part);

/// The parts in which two systems are known to differ, in the order above: "weights", "preprocessing (mean, std)".
std::vector<std::string> differences(const System& a, const System& b);

/// What turns a photograph into the model's outputs, or into the one that is `selected`.
System system_of(const ModelInfo& model, std::optional<std::size_t> selected = {});
/// The whole system. `quality` is the record of its check, or null.
System system_of(const ModelInfo& model, const Decision& decision, const std::optional<calibration::Fitted>& fitted,
                 const Value& quality);
/// That of a run that has a model.
System system_of(const ImageRecords& records, const DecisionOptions& options);
System system_of(const ImageRecords& records, const Decision& decision);

/// The part `quality`, from a run's record of its check, which may be null.
Value quality_part(const Value& record);

} // namespace fovea::pipeline
