#pragma once

#include "tasks/images/stages.hpp"

#include <fovea/model_info.hpp>

namespace fovea::pipeline {

/// The photographs of a stored run, found by name and fitted as they were then. It needs no weights, unless the model
/// has a preprocessing of its own.
class StoredPhotographs {
public:
    /// `config` and `model` are those of the run in `folder`. `moved` is the table of where the photographs are now;
    /// null if they have not moved.
    StoredPhotographs(Host host, std::string folder, const Value& config, const ModelInfo& model, const Value& moved);

    /// Throws an InputError unless the photograph is there, and is the one that the model saw.
    void verify(const std::string& name, const std::string& hash) const;
    Fits fits(const Perturbation& perturbation) const {
        return {.model = fit_, .working_copy = perturbation.at_camera()};
    }
    /// Verifies it too. Many threads may call it at once.
    Loaded load(const std::string& name, const std::string& hash, const Fits& fits) const;

private:
    std::string folder_;
    imaging::Fit fit_;
    Data data_;
    std::map<std::string, std::size_t> index_of_name_;
};

} // namespace fovea::pipeline
