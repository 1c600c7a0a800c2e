#include <fovea/model.hpp>

#include <algorithm>

/// A detector whose map is the red channel, and whose score is the greatest value there.
struct Redness {
    struct Options {};

    static void declare(fovea::Params<Options>& params) { params.about("The red channel as a map"); }

    fovea::ModelInfo info() const { return {.outputs = 1, .size = {4, 4}, .output = "score", .fit = "fundus"}; }
    fovea::MapInfo map_info() const { return {"red", fovea::Range{0.5, 1}}; }

    void forward(fovea::ConstBatch images, std::span<float> outputs) const {
        for (int i = 0; i < images.count; ++i) outputs[i] = std::ranges::max(images[i].plane(0));
    }

    void map(fovea::ConstBatch images, std::span<float> outputs, std::span<float> maps) const {
        forward(images, outputs);
        for (int i = 0; i < images.count; ++i) std::ranges::copy(images[i].plane(0), &maps[i * images.extent().area()]);
    }
};

FOVEA_MODEL(Redness, "redness")
