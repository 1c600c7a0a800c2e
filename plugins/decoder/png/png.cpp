// Errors leave libpng as exceptions, in place of its longjmp. Alpha and gamma are ignored, as Pillow ignores them.
#include "imaging/decoding/reading.hpp"

#include <png.h>

#include <bit>
#include <cstring>

namespace fovea::imaging {
namespace {

class PngReader {
public:
    explicit PngReader(std::string_view bytes)
        : rest_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, on_error, on_warning)),
          info_(png_create_info_struct(png_)) {
        if (info_ == nullptr) throw std::bad_alloc();
        png_set_read_fn(png_, &rest_, supply);
        png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    Raster read() {
        png_read_info(png_, info_);
        Raster raster(png_get_image_height(png_, info_), png_get_image_width(png_, info_),
                      png_get_bit_depth(png_, info_));
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_strip_alpha(png_);
        if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
        const int passes = png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);

        auto* samples = raster.words.empty() ? raster.bytes.data() : reinterpret_cast<png_bytep>(raster.words.data());
        for (int pass = 0; pass < passes; ++pass)
            for (int y = 0; y < raster.extent.height; ++y)
                png_read_row(png_, samples + y * png_get_rowbytes(png_, info_), nullptr);
        // EXIF may follow the pixels. A file that lacks only its end chunk is whole.
        if (rest_.find("IEND") != std::string_view::npos) png_read_end(png_, info_);

        png_uint_32 size = 0;
        png_bytep exif = nullptr;
        if (png_get_eXIf_1(png_, info_, &size, &exif) != 0)
            raster.orientation = exif_orientation({reinterpret_cast<const char*>(exif), size});
        return raster;
    }

private:
    [[noreturn]] static void on_error(png_structp, png_const_charp message) { refuse_damaged("PNG", message); }
    static void on_warning(png_structp, png_const_charp) {}

    static void supply(png_structp png, png_bytep out, std::size_t size) {
        auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (size > rest.size()) refuse_truncated();
        std::memcpy(out, rest.data(), size);
        rest.remove_prefix(size);
    }

    std::string_view rest_;
    png_structp png_;
    png_infop info_;
};

struct PngDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("PNG");
        params.files({"*.png"});
        params.signature("89504e47");
    }

    Raster decode(std::string_view bytes) const { return PngReader(bytes).read(); }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::PngDecoder, "png")
