#include "imaging/decoding/reading.hpp"

#include <webp/demux.h>

namespace fovea::imaging {
namespace {

int orientation_of(const WebPDemuxer* chunks) {
    WebPChunkIterator exif{};
    if (chunks == nullptr || WebPDemuxGetChunk(chunks, "EXIF", 1, &exif) == 0) return 1;
    const int orientation = exif_orientation({reinterpret_cast<const char*>(exif.chunk.bytes), exif.chunk.size});
    WebPDemuxReleaseChunkIterator(&exif);
    return orientation;
}

struct WebpDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("WebP");
        params.files({"*.webp"});
        params.signature("52494646????????57454250");
    }

    Raster decode(std::string_view bytes) const {
        const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
        const WebPData file{data, bytes.size()};
        WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
        const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemuxPartial(&file, &state),
                                                                              WebPDemuxDelete);
        if (state == WEBP_DEMUX_PARSING_HEADER || state == WEBP_DEMUX_PARSED_HEADER) refuse_truncated();
        WebPBitstreamFeatures features{};
        if (WebPGetFeatures(data, bytes.size(), &features) != VP8_STATUS_OK) refuse_damaged("WebP", "in its header");
        if (features.has_animation != 0) throw InputError("it is an animation\nsave one frame of it");
        Raster raster(features.height, features.width, 8);
        if (WebPDecodeRGBInto(data, bytes.size(), raster.bytes.data(), raster.bytes.size(), 3 * features.width) ==
            nullptr)
            refuse_damaged("WebP", "in its pixels");
        raster.orientation = orientation_of(chunks.get());
        return raster;
    }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::WebpDecoder, "webp")
