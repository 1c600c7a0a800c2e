#pragma once

#include "tasks/images/limited_warnings.hpp"
#include "tasks/images/prefetcher.hpp"
#include "tasks/images/stages.hpp"

namespace fovea::pipeline {

/// Decodes images ahead of their use, and hands them over in order.
class ImageLoader {
public:
    /// `ahead` images at most wait in memory.
    ImageLoader(Host host, const Data& data, const std::vector<std::size_t>& indices, std::optional<imaging::Fit> fit,
                std::size_t ahead);
    ImageLoader(Host host, const Data& data, const std::vector<std::size_t>& indices, Fits fits, std::size_t ahead);

    bool done() const { return images_.done(); }
    /// The next image. Shows its warnings, and throws what reading it threw.
    Loaded next();

private:
    ImageLoader(Host host, std::function<Loaded(std::size_t)> load, const std::vector<std::size_t>& indices,
                std::size_t ahead);

    LimitedWarnings warnings_;
    Prefetcher<Loaded> images_;
};

} // namespace fovea::pipeline
