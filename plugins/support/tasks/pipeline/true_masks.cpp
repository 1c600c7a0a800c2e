#include "tasks/pipeline/true_masks.hpp"

#include "imaging/segmentation/origins.hpp"
#include "io/bytes.hpp"
#include "io/hash.hpp"

#include <fmt/format.h>

namespace fovea::pipeline {

imaging::Mask true_mask(const Data& data, const decision::MaskCoding& coding, const Loaded& image) {
    const Item& item = data.items()[image.index];
    if (item.mask.empty()) return {};
    const Picture picture =
        data.decoders().decode(files::read_bytes(item.mask), item.mask, {}, {}, data.applies_exif()).picture;
    if (const Extent size = picture.extent(); size != image.original)
        throw InputError(fmt::format("the mask {} is {}x{}, but {} is {}x{}\ngive each mask the size of its image",
                                     item.mask, size.width, size.height, item.name, image.original.width,
                                     image.original.height));
    return coding.read(picture, item.mask);
}

imaging::Mask fitted_true_mask(const Data& data, const decision::MaskCoding& coding, const Loaded& image) {
    const imaging::Mask truth = true_mask(data, coding, image);
    if (truth.empty()) return {};
    // An average would lose the thin vessels and small lesions.
    return imaging::placed(truth, image.placement, image.picture.extent(), imaging::Sampling::nearest);
}

void check_masks(Host host, Data& data, const decision::MaskCoding& coding) {
    host.parallel_for(data.items().size(), [&](std::size_t i) {
        host.throw_if_cancelled();
        if (data.items()[i].mask.empty()) return;
        const Loaded image = data.load(i, imaging::Fit{.size = {1, 1}, .interpolation = "nearest"});
        try {
            if (image.skipped.empty()) true_mask(data, coding, image);
        } catch (const InputError& error) {
            if (!data.skips_errors()) throw;
            const std::string cause = error.what();
            data.skip(i, cause.substr(0, cause.find('\n')));
        }
    });
}

std::optional<std::string> mask_hash_of(const Item& item) {
    if (item.mask.empty()) return std::nullopt;
    return files::sha256(files::read_bytes(item.mask));
}

} // namespace fovea::pipeline
