// How faithful a map is: take the image away in the map's order, and see how soon the class loses its probability.
// The score is that of Petsiuk, Das and Saenko (2018). As in Samek et al. (2017), it takes whole patches, so that a
// fine map and a random order gain nothing by turning the image into noise.
#pragma once

#include "imaging/maps/baseline.hpp"
#include "imaging/maps/patches.hpp"
#include "numerics/metrics/estimates.hpp"
#include "tasks/pipeline/setup.hpp"

#include <fovea/explainer.hpp>

namespace fovea::explain {

/// The table task.deletion.
struct DeletionOptions {
    int steps = 20;
    std::optional<int> patch;
    Value baseline = "blur";

    static void declare(Params<DeletionOptions>& params);
};

/// The class's probability with nothing deleted, and after each of some equal steps, the last of which deletes all.
using Curve = std::vector<double>;

/// The area under the curve, by trapezoids. Undefined for an empty one.
double deletion_score(const Curve& curve);

/// `deletion`, `deletion_random`, and `deletion_gain`, which is the second less the first. An entry for each image.
metrics::Estimates deletion_scores(const std::vector<double>& by_map, const std::vector<double>& at_random,
                                   std::span<const int> groups, std::uint64_t seed);

class Deletion {
public:
    /// Keeps a reference to `setup`, whose model must give probabilities or logits.
    Deletion(Host host, const DeletionOptions& options, const pipeline::Setup& setup, int batch_size);

    /// What is done, to follow "Patches" in a sentence.
    std::string words() const;

    /// Deletes the patches that hold some of the photograph's lit disc from the question's image, those with the map's
    /// highest mean first. Ties go in a random order, which is the same for every map; so does all, for an empty map.
    Curve curve(const Question& question, std::size_t explained, ConstImage photograph,
                std::span<const float> map) const;

private:
    std::vector<maps::Patch> order(ConstImage photograph, std::span<const float> map, std::uint64_t seed) const;

    Host host_;
    const pipeline::Setup* setup_;
    maps::Baseline baseline_;
    int steps_;
    int side_;
    int batch_size_;
};

} // namespace fovea::explain
