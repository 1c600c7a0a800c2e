#pragma once

#include "shared_memory.hpp"
#include "tasks/images/stored_photographs.hpp"
#include "tasks/search/records.hpp"

namespace fovea::renderer {

/// Serves Run.failures.
class Failures {
public:
    /// `setup` has `run`, the folder of a robustness run, and `data` if its photographs have moved.
    Failures(Host host, const Value& setup);

    Extent size() const { return size_; }

    /// Puts the next break into `memory`, after the model's filters, and describes it. Null after the last.
    Value answer(const Value& request, SharedMemory& memory);

private:
    struct Break {
        Item item;
        std::string hash;
        std::uint64_t pattern_seed = 0;
        std::size_t search = 0;
        pipeline::Theta theta;
    };

    Extent size_;
    std::vector<Break> breaks_;
    std::size_t next_ = 0;
    std::vector<pipeline::SearchCase> searches_;
    std::vector<Perturbation> perturbations_; ///< one for each search
    std::vector<Perturbation> filters_;
    std::unique_ptr<const pipeline::StoredPhotographs> photographs_;
};

} // namespace fovea::renderer
