#include "imaging/decoding/reading.hpp"

namespace fovea::imaging {
namespace {

struct JpgDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("JPEG");
        params.files({"*.jpg", "*.jpeg", "*.jpe", "*.jfif"});
        params.signature("ffd8ff");
    }

    Raster decode(std::string_view bytes) const { return read_jpeg(bytes); }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::JpgDecoder, "jpg")
