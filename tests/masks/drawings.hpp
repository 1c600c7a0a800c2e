// Photographs and masks made of rectangles, whose overlaps can be counted by hand.
#pragma once

#include "tests/harness/program.hpp"

#include <fmt/format.h>

namespace drawings {

using Words = std::vector<std::string>;

struct Patch {
    int top, left, height, width;
    unsigned char level = 255;
};

/// A grey picture, as a PGM file.
inline std::string drawn(const std::vector<Patch>& patches, unsigned char ground = 0, int height = 64, int width = 64) {
    std::string pixels(static_cast<std::size_t>(height) * width, static_cast<char>(ground));
    for (const Patch& patch : patches)
        for (int y = patch.top; y < patch.top + patch.height; ++y)
            pixels.replace(y * width + patch.left, patch.width, patch.width, static_cast<char>(patch.level));
    return fmt::format("P5\n{} {}\n255\n", width, height) + pixels;
}

/// A folder `eyes`, a folder `masks`, and a model that marks what is lighter than 0.6.
struct Eyes : harness::Scratch {
    harness::Result attempt(const std::string& task, Words more = {}) const {
        more.insert(more.end(), {"task.type=" + task, "--fresh"});
        return run_config(*this, config, more);
    }

    /// The rows of images.csv.
    auto run(const std::string& task, const Words& more = {}) const {
        const harness::Result result = attempt(task, more);
        REQUIRE_MESSAGE(result.status == 0, result.err);
        return harness::read_csv(folder() / "out/images.csv").rows;
    }

    fovea::Value summary() const { return harness::read_json(folder() / "out/summary.json"); }

    std::string config = "data.path = 'eyes'\nmodel.type = 'marker'\n";
};

inline double number(const std::map<std::string, std::string>& row, const std::string& column) {
    return std::stod(row.at(column));
}

} // namespace drawings
