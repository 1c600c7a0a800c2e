#include "imaging/decoders.hpp"

#include "imaging/pixels.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fovea::imaging {
namespace {

[[noreturn]] void refuse_unknown(std::string_view bytes, const Formats& formats) {
    if (bytes.empty()) throw InputError("the file is empty\ncopy or download it again");
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError("it is a Git LFS pointer, not the image\nfetch the image with `git lfs pull`");
    throw InputError(fmt::format("it is not an image that a decoder knows\nconvert it to one of {}; or add a decoder "
                                 "plugin for its format",
                                 fmt::join(formats.decoders(), ", ")));
}

/// The samples as an upright image.
template <class Sample> Pixels<Sample> upright(const fovea_raster& raster, const Sample* samples, bool exif) {
    const Pixels<Sample> stored{samples, {raster.height, raster.width}, std::ptrdiff_t{3} * raster.width, 3, 1};
    return stored.upright(exif ? raster.orientation : 1);
}

template <class Sample>
Decoded fitted(const Pixels<Sample>& pixels, const std::optional<Fit>& how, const FurtherFits& further) {
    Decoded decoded{{}, pixels.extent, {}};
    decoded.picture = how ? fit(pixels, *how, decoded.warnings) : picture_of(pixels);
    if (!further) return decoded;
    std::vector<std::string> dropped;
    for (const Fit& each : further(pixels.extent)) decoded.further.push_back(fit(pixels, each, dropped));
    return decoded;
}

Decoded fitted(const fovea_raster& raster, const std::optional<Fit>& how, const FurtherFits& further, bool exif) {
    if (raster.bits == 8)
        return fitted(upright(raster, static_cast<const std::uint8_t*>(raster.samples), exif), how, further);
    const std::span words(static_cast<const std::uint16_t*>(raster.samples),
                          3 * Extent{raster.height, raster.width}.area());
    if (!std::ranges::all_of(words, [](std::uint16_t word) { return word % 257 == 0; }))
        return fitted(upright(raster, words.data(), exif), how, further);
    // An 8-bit picture saved with 16 bits is resampled as 8 bits, so that both copies give the same result.
    const std::vector<std::uint8_t> bytes(words.begin(), words.end());
    return fitted(upright(raster, bytes.data(), exif), how, further);
}

} // namespace

Decoders::Decoders(Host host) : host_(host), formats_(host) {}

const Decoder& Decoders::load(const std::string& type) const {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(type); found != loaded_.end()) return found->second;
    try {
        return loaded_.try_emplace(type, host_, Value::table({{"type", type}})).first->second;
    } catch (const InputError& error) {
        // It is no fault of one file, which `on_error` might skip.
        throw Error(error.what());
    }
}

void Decoders::expect(std::string_view name) const {
    if (const std::string type = formats_.decoder_by_extension(name); !type.empty()) load(type);
}

FileHeader Decoders::header(const std::string& file) const {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(file, missing)) return {};
    const std::string type = formats_.decoder_of(file, formats_.start_of(file));
    try {
        return type.empty() ? FileHeader() : load(type).header(file);
    } catch (const InputError&) {
        return {};
    }
}

Decoded Decoders::decode(std::string_view bytes, const std::string& name, const std::optional<Fit>& fit,
                         const FurtherFits& further, bool exif) const {
    try {
        const std::string type = formats_.decoder_of(name, bytes);
        if (type.empty()) refuse_unknown(bytes, formats_);
        Decoded decoded;
        const std::vector<std::string> warnings =
            load(type).decode(bytes, [&](const fovea_raster& raster) { decoded = fitted(raster, fit, further, exif); });
        decoded.warnings.insert(decoded.warnings.begin(), warnings.begin(), warnings.end());
        for (std::string& warning : decoded.warnings) warning.insert(0, name + ": ");
        return decoded;
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", name, cause.what()));
    }
}

} // namespace fovea::imaging
