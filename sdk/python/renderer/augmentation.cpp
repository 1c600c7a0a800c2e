#include "augmentation.hpp"

#include "imaging/pixels.hpp"
#include "tasks/images/reader.hpp"
#include "tasks/pipeline/predictor.hpp"

namespace fovea::renderer {
namespace {

imaging::Fit fit_in(const Value& setup) {
    return pipeline::fit_of({.size = {setup["size"].at(0).as<int>(), setup["size"].at(1).as<int>()},
                             .fit = setup["fit"].text(),
                             .interpolation = setup["interpolation"].text(),
                             .crop = setup["crop"].number(),
                             .resizer = setup["resizer"].text()});
}

std::vector<Perturbation> augmentations_in(Host host, const Value& setup) {
    std::vector<Perturbation> augmentations;
    augmentations.reserve(setup["augmentations"].items().size());
    for (const Value& table : setup["augmentations"].items()) augmentations.emplace_back(host, table);
    return augmentations;
}

template <class Sample> imaging::Pixels<Sample> interleaved(SharedMemory& memory, Extent extent) {
    return {memory.samples<Sample>(extent), extent, 3 * std::ptrdiff_t{extent.width}, 3, 1};
}

} // namespace

Augmentation::Augmentation(Host host, const Value& setup)
    : host_(host), fit_(fit_in(setup)), augmenter_(augmentations_in(host, setup)) {
    // A fit's words are checked when it is used.
    std::vector<std::string> warnings;
    imaging::fit(Picture({8, 8}), fit_, warnings);
}

Value Augmentation::answer(const Value& request, SharedMemory& memory) const {
    const Extent extent{request["height"].as<int>(), request["width"].as<int>()};
    const auto fitted = [&](const imaging::Fit& fit, std::vector<std::string>& warnings) {
        if (request["dtype"] == "uint8") return imaging::fit(interleaved<std::uint8_t>(memory, extent), fit, warnings);
        if (request["dtype"] == "uint16")
            return imaging::fit(interleaved<std::uint16_t>(memory, extent), fit, warnings);
        return imaging::fit(ConstImage{memory.samples<float>(extent), extent.height, extent.width}, fit, warnings);
    };
    const auto read = [&](const imaging::FurtherFits& further) {
        pipeline::Loaded image{.original = extent};
        image.picture = fitted(fit_, image.warnings);
        for (const imaging::Fit& fit : further(extent)) image.further.push_back(fitted(fit, image.warnings));
        return image;
    };
    const auto draw = augmenter_.draw(request["seed"].as<std::uint64_t>());
    const pipeline::Loaded image = pipeline::load(read, {.model = fit_, .working_copy = augmenter_.at_camera(draw)});
    for (const std::string& warning : image.warnings) host_.warn("in a photograph given to fovea.Augment, " + warning);
    memory.write(augmenter_.apply(image, fit_, draw));
    return {};
}

} // namespace fovea::renderer
