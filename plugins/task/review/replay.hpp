#pragma once

#include "source.hpp"
#include "tasks/images/stored_photographs.hpp"

#include <fovea/perturbation.hpp>

namespace fovea::review {

/// Makes a case's pictures again, as they stood before the model's filters. It needs no weights.
class Replay {
public:
    /// `data` is where the photographs are now; null if they have not moved.
    Replay(Host host, const Source& source, const Value& data);

    /// Throws an InputError unless the photograph is there, and is the one that the model saw.
    void verify(const ReviewCase& each) const { photographs_.verify(each.item.name, each.hash); }
    /// By rank. Many threads may call it at once.
    std::vector<Picture> pictures(const ReviewCase& each) const;

private:
    std::map<std::string, std::uint64_t> pattern_seeds_;
    pipeline::StoredPhotographs photographs_;
    std::vector<std::vector<Perturbation>> perturbations_; ///< by sweep, then strength
};

} // namespace fovea::review
