#include "runs/measures.hpp"

#include "numerics/metrics/intervals.hpp"

#include <algorithm>

namespace fovea::compare {

void add_share(metrics::Estimates& into, std::vector<ImageResult> images, const Measure& measure, std::uint64_t seed) {
    std::erase_if(images, [&](const ImageResult& seen) { return !(seen.*measure.among)(); });
    std::vector<char> hits(images.size());
    std::ranges::transform(images, hits.begin(), [&](const ImageResult& seen) { return (seen.*measure.hit)(); });
    into.figures.emplace_back(measure.key, metrics::share(hits, patients_of(images), seed));
}

} // namespace fovea::compare
