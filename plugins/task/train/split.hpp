#pragma once

#include "tasks/pipeline/records/image_record.hpp"
#include "tasks/recipe.hpp"

namespace fovea::train {

/// The images that could be read, in the order of the data.
struct ReadableImages {
    std::vector<Item> items;
    std::vector<std::size_t> indices; ///< in the Data
    std::vector<std::string> hashes;
    std::vector<std::vector<double>> colours; ///< empty ones unless the model is a detector

    void add(const pipeline::ImageRecord& record);
};

enum class Part { train, validation, test };
inline constexpr std::array part_names{"train", "validation", "test"};

inline const char* name_of(Part part) {
    return part_names.at(static_cast<std::size_t>(part));
}

/// The part of each image. A patient's images stay together, and so do copies of one file. Every class, and every
/// source within it, is divided as nearly in the wanted shares as that allows.
std::vector<Part> split(const ReadableImages& readable, const recipe::Options& options);

} // namespace fovea::train
