#pragma once

#include <fovea/model.hpp>
#include <fovea/run.hpp>

namespace fovea::pipeline {

/// Refuses to give a model pictures unlike those that it learned from, where its preprocessing leaves that open.
class PreprocessingCheck {
public:
    PreprocessingCheck() = default;
    /// For a run whose setup has yet to be recorded or compared. One that release 0.1 began is refused nothing, since
    /// its config can no longer change.
    explicit PreprocessingCheck(Run run);

    /// A model that will see the photographs; `table` is its table in the config.
    void add(const ModelInfo& model, const std::string& table = "model");
    /// The same, but throws an InputError if its mean or std is for pixels in 0..255, unless Fovea trained it so.
    void add(const Model& model, const std::string& table = "model");
    /// Throws an InputError if a photograph would be stretched only because nobody said how to fit it.
    void require_fit(const std::string& name, Extent original) const;

private:
    bool refuses_ = true;
    std::map<std::string, Extent> without_fit_; ///< the input size of each such table's model
};

} // namespace fovea::pipeline
