#include "tasks/images/image_loader.hpp"

#include <algorithm>

namespace fovea::pipeline {

ImageLoader::ImageLoader(Host host, const Data& data, const std::vector<std::size_t>& indices,
                         std::optional<imaging::Fit> fit, std::size_t ahead)
    : ImageLoader(host, [&data, fit = std::move(fit)](std::size_t i) { return data.load(i, fit); }, indices, ahead) {}

ImageLoader::ImageLoader(Host host, const Data& data, const std::vector<std::size_t>& indices, Fits fits,
                         std::size_t ahead)
    : ImageLoader(
          host, [&data, fits = std::move(fits)](std::size_t i) { return load(data, i, fits); }, indices, ahead) {}

ImageLoader::ImageLoader(Host host, std::function<Loaded(std::size_t)> load, const std::vector<std::size_t>& indices,
                         std::size_t ahead)
    // Each thread holds a whole camera original while it decodes, so their number is capped.
    : warnings_(host),
      images_(
          indices.size(), [load = std::move(load), indices](std::size_t i) { return load(indices[i]); }, ahead,
          std::min(host.threads(), 8)) {}

Loaded ImageLoader::next() {
    Loaded loaded = images_.next();
    for (const std::string& warning : loaded.warnings) warnings_.warn(warning);
    return loaded;
}

} // namespace fovea::pipeline
