#pragma once

#include "source.hpp"
#include "tasks/pipeline/data.hpp"

#include <fovea/perturbation.hpp>

namespace fovea::review {

/// Makes a case's pictures again, as they stood before the model's filters. It needs no weights.
class Replay {
public:
    /// `data` is where the photographs are now; null if they have not moved.
    Replay(Host host, const Source& source, const Value& data);

    /// Throws an InputError unless the photograph is there, and is the one that the model saw.
    void verify(const ReviewCase& each) const;
    /// By rank. Many threads may call it at once.
    std::vector<Picture> pictures(const ReviewCase& each) const;

private:
    std::string folder_;
    std::map<std::string, std::uint64_t> pattern_seeds_;
    imaging::Fit fit_;
    pipeline::Data data_;
    std::map<std::string, std::size_t> index_of_name_;
    std::vector<std::vector<Perturbation>> perturbations_; ///< by sweep, then strength
};

} // namespace fovea::review
