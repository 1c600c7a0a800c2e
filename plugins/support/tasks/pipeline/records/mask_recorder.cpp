#include "tasks/pipeline/records/mask_recorder.hpp"

#include "imaging/maps/map_files.hpp"
#include "imaging/segmentation/origins.hpp"
#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/pipeline/true_masks.hpp"

namespace fovea::pipeline {
namespace {

std::string without_extension(const std::string& name) {
    return std::filesystem::path(name).replace_extension().string();
}

} // namespace

Annotate mask_recorder(Run run, const Setup& setup, Annotate further) {
    if (!setup.mask_coding) return further;
    std::map<std::string, int> namesakes;
    for (const Item& item : setup.data.items()) {
        ++namesakes[without_extension(item.name)];
        if (without_extension(item.name) != item.name) ++namesakes[item.name];
    }
    return [run, &setup, namesakes, further = std::move(further)](const Loaded& image, std::size_t place) {
        const std::string& name = setup.data.items()[image.index].name;
        const imaging::Mask truth = true_mask(setup.data, *setup.mask_coding, image);
        const imaging::Mask mask =
            imaging::placed(setup.decision.mask(setup.predictor.outputs(place, name)), image.placement.inverse(),
                            image.original, imaging::Sampling::bilinear);
        Segmentation made;
        for (std::size_t k = 0; k < mask.structures(); ++k) {
            made.areas.push_back(imaging::area_of(mask.plane(k)));
            if (!truth.empty()) made.dices.push_back(imaging::dice_of(mask.plane(k), truth.plane(k)).hard);
        }
        const std::string stem = namesakes.at(without_extension(name)) > 1 ? name : without_extension(name);
        for (const auto& [ending, bytes] : setup.mask_coding->write(mask))
            run.write(made.files.emplace_back(maps::stem_in("masks", stem) + ending), bytes);
        return Value::table({{"segmentation", made}}).update(further ? further(image, place) : Value());
    };
}

} // namespace fovea::pipeline
