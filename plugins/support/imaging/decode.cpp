#include "imaging/decode.hpp"

#include "imaging/format.hpp"
#include "imaging/pixels.hpp"
#include "imaging/raster.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace fovea::imaging {
namespace {

Raster read(std::string_view bytes) {
    switch (format_of(bytes)) {
    case Format::jpeg: return read_jpeg(bytes);
    case Format::png: return read_png(bytes);
    case Format::tiff: return read_tiff(bytes);
    case Format::bmp: return read_bmp(bytes);
    case Format::webp: return read_webp(bytes);
    case Format::pnm: return read_pnm(bytes);
    case Format::dicom: return read_dicom(bytes);
    case Format::unknown: break;
    }
    if (bytes.empty()) throw InputError("the file is empty\ncopy or download it again");
    if (bytes.starts_with("version https://git-lfs"))
        throw InputError("it is a Git LFS pointer, not the image\nfetch the image with `git lfs pull`");
    throw InputError("it is not a PNG, JPEG, TIFF, BMP, WebP, PPM or DICOM image\nconvert it to one of these");
}

/// An 8-bit picture saved with 16 bits is resampled as 8 bits, so that both copies give the same result.
void narrow_if_exact(Raster& raster) {
    const auto exact = [](std::uint16_t word) { return word % 257 == 0; };
    if (raster.words.empty() || !std::ranges::all_of(raster.words, exact)) return;
    raster.bytes.assign(raster.words.begin(), raster.words.end());
    raster.words = {};
}

template <class Sample>
Decoded finish(const Raster& raster, const std::vector<Sample>& samples, const std::optional<Fit>& how,
               const FurtherFits& further) {
    const Pixels<Sample> stored{samples.data(), raster.extent, std::ptrdiff_t{3} * raster.extent.width, 3, 1};
    const Pixels<Sample> pixels = stored.upright(raster.orientation);
    Decoded decoded{{}, pixels.extent, raster.warnings};
    decoded.picture = how ? fit(pixels, *how, decoded.warnings) : picture_of(pixels);
    if (!further) return decoded;
    std::vector<std::string> dropped;
    for (const Fit& each : further(pixels.extent)) decoded.further.push_back(fit(pixels, each, dropped));
    return decoded;
}

} // namespace

Decoded decode(std::string_view bytes, const std::string& name, const std::optional<Fit>& fit,
               const FurtherFits& further, bool exif) {
    try {
        Raster raster = read(bytes);
        if (!exif) raster.orientation = 1;
        narrow_if_exact(raster);
        Decoded decoded = raster.words.empty() ? finish(raster, raster.bytes, fit, further)
                                               : finish(raster, raster.words, fit, further);
        for (std::string& warning : decoded.warnings) warning.insert(0, name + ": ");
        return decoded;
    } catch (const InputError& cause) {
        throw InputError(fmt::format("cannot read {}: {}", name, cause.what()));
    }
}

} // namespace fovea::imaging
