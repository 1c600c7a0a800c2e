#include "imaging/maps/map_files.hpp"

#include "imaging/encode.hpp"
#include "imaging/maps/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace fovea::maps {

void require_finite(std::span<const float> map, const std::string& origin, const std::string& image) {
    if (!std::ranges::all_of(map, [](float value) { return std::isfinite(value); }))
        throw Error(fmt::format("{} gives a map with NaN or infinity for {}", origin, image));
}

std::string encode_npy(std::span<const float> map, Extent extent) {
    static_assert(std::endian::native == std::endian::little);
    using namespace std::string_view_literals;
    // Version 1.0, and a header of 118 bytes, which aligns the values at 128.
    constexpr std::string_view start = "\x93NUMPY\x01\x00\x76\x00"sv;
    const std::string header =
        fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", extent.height, extent.width);
    return std::string(start)
        .append(fmt::format("{:117}\n", header))
        .append(reinterpret_cast<const char*>(map.data()), map.size_bytes());
}

std::string stem_in(const std::string& folder, const std::string& image) {
    std::filesystem::path stem = folder;
    for (const std::filesystem::path& part : std::filesystem::path(image)) {
        if (part == "/") stem /= "%2F";
        else stem /= part == ".." ? "%2E%2E" : part;
    }
    return stem.string();
}

std::string write_overlay(Run run, const std::string& stem, ConstImage image, std::span<const float> map,
                          const MapInfo& info) {
    std::string name = stem + ".overlay.png";
    run.write(name, imaging::encode_png8(overlay(image, map, info.scale)));
    return name;
}

std::string legend(const MapInfo& info) {
    const std::string what = "The colour shows " + (info.about.empty() ? "the map" : "the " + info.about);
    if (!info.scale)
        return what +
               " where it is above 0 and above its median, from blue to white. Each picture has its own scale, so "
               "colours cannot be compared between eyes.";
    return fmt::format("{}, on one scale for all eyes: none up to {:.3g}, which healthy eyes seldom pass, then blue, "
                       "to white at {:.3g}.",
                       what, info.scale->low, info.scale->high);
}

} // namespace fovea::maps
