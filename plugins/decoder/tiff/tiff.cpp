#include "imaging/decoding/reading.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace fovea::imaging {
namespace {

/// A file in memory, as libtiff wants it, with the first error that it met.
struct Stream {
    std::string_view bytes;
    std::uint64_t position = 0;
    bool overrun = false;
    std::string error = {};

    static Stream& of(void* handle) { return *static_cast<Stream*>(handle); }

    static tmsize_t read(thandle_t handle, void* out, tmsize_t size) {
        Stream& self = of(handle);
        const std::string_view part =
            self.bytes.substr(std::min<std::uint64_t>(self.position, self.bytes.size()), size);
        std::memcpy(out, part.data(), part.size());
        self.position += part.size();
        self.overrun = self.overrun || std::ssize(part) < size;
        return std::ssize(part);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        Stream& self = of(handle);
        if (whence != SEEK_SET) offset += whence == SEEK_CUR ? self.position : self.bytes.size();
        return self.position = offset;
    }

    static int on_error(TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        std::array<char, 200> message{};
        std::vsnprintf(message.data(), message.size(), format, arguments);
        if (of(handle).error.empty()) of(handle).error = message.data();
        return 1;
    }

    /// libjpeg only warns when it makes up pixels.
    static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format, va_list arguments) {
        const bool serious = module != nullptr && std::string_view(module) == "JPEGLib";
        return serious ? on_error(tiff, handle, module, format, arguments) : 1;
    }
};

class TiffReader {
public:
    explicit TiffReader(std::string_view bytes) : stream_{bytes} {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Stream::on_error, &stream_);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Stream::on_warning, &stream_);
        tiff_.reset(TIFFClientOpenExt(
            "image", "rm", &stream_, Stream::read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
            Stream::seek, [](thandle_t) { return 0; },
            [](thandle_t handle) -> toff_t { return Stream::of(handle).bytes.size(); }, nullptr, nullptr,
            options.get()));
        if (!tiff_) refuse();
        // A tag that could not be read does not spoil the pixels.
        stream_.error.clear();
    }

    Raster read() {
        const int bits = field(TIFFTAG_BITSPERSAMPLE);
        if (bits > 16 || field(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT)
            throw InputError("its samples are signed, floating-point or over 16 bits, so white is not known\nsave it "
                             "with 8 or 16 bits");
        const int colour = field(TIFFTAG_PHOTOMETRIC);
        const bool plain = (bits == 8 || bits == 16) && colour <= PHOTOMETRIC_RGB;
        Raster raster(field<std::uint32_t>(TIFFTAG_IMAGELENGTH), field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                      plain ? bits : 8);
        raster.orientation = field(TIFFTAG_ORIENTATION);
        if (!plain) read_converted(raster);
        else if (bits == 8) read_plain(raster.extent, raster.bytes);
        else read_plain(raster.extent, raster.words);
        if (!stream_.error.empty()) refuse();
        if (TIFFLastDirectory(tiff_.get()) == 0) raster.warnings.emplace_back("only the first of its pages is read");
        return raster;
    }

private:
    struct Close {
        void operator()(TIFF* tiff) const { TIFFClose(tiff); }
    };

    template <class Integer = std::uint16_t> Integer field(std::uint32_t tag) const {
        Integer value = 0;
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    [[noreturn]] void refuse() const {
        if (stream_.overrun) refuse_truncated();
        refuse_damaged("TIFF", stream_.error);
    }

    /// A strip or a tile.
    struct Block {
        int top = 0;
        int left = 0;
        int plane = 0;
    };

    template <class Sample> void read_block(Block block, std::vector<Sample>& samples, std::size_t needed) const {
        TIFF* tiff = tiff_.get();
        const auto size = static_cast<tmsize_t>(needed * sizeof(Sample));
        const tmsize_t got =
            TIFFIsTiled(tiff) != 0
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, block.left, block.top, 0, block.plane),
                                      samples.data(), size)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block.top, block.plane), samples.data(), size);
        if (got < size) refuse();
    }

    Extent block_extent(Extent image) const {
        if (TIFFIsTiled(tiff_.get()) == 0)
            return {static_cast<int>(
                        std::clamp<std::uint32_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), 1, image.height)),
                    image.width};
        const auto height = field<std::uint32_t>(TIFFTAG_TILELENGTH);
        const auto width = field<std::uint32_t>(TIFFTAG_TILEWIDTH);
        Raster::check_size(height, width);
        return {static_cast<int>(height), static_cast<int>(width)};
    }

    /// Grey and RGB are read here, since libtiff's conversion would multiply by alpha and drop 8 of 16 bits.
    template <class Sample> void read_plain(Extent image, std::vector<Sample>& rgb) const {
        const bool grey = field(TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_RGB;
        const bool planar = field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const std::size_t channels = field(TIFFTAG_SAMPLESPERPIXEL);
        if (channels < (grey ? 1U : 3U) || channels > 8) refuse_damaged("TIFF", "its channels do not fit its colours");
        const std::size_t step = planar ? 1 : channels;
        const Extent size = block_extent(image);
        std::vector<Sample> samples(size.area() * step);
        for (int top = 0; top < image.height; top += size.height)
            for (int left = 0; left < image.width; left += size.width) {
                const std::size_t rows = std::min(size.height, image.height - top);
                const std::size_t columns = std::min(size.width, image.width - left);
                for (int c = 0; c < 3; ++c) {
                    if (c == 0 || (planar && !grey)) read_block({top, left, c}, samples, rows * size.width * step);
                    const Sample* in = &samples[planar || grey ? 0 : c];
                    copy_channel(in, step, size.width, &rgb[3 * (std::size_t{1} * top * image.width + left) + c],
                                 image.width, rows, columns);
                }
            }
        if (field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE)
            for (Sample& sample : rgb) sample = ~sample;
    }

    template <class Sample>
    static void copy_channel(const Sample* in, std::size_t step, std::size_t in_width, Sample* out,
                             std::size_t out_width, std::size_t rows, std::size_t columns) {
        for (std::size_t y = 0; y < rows; ++y)
            for (std::size_t x = 0; x < columns; ++x) out[3 * (y * out_width + x)] = in[step * (y * in_width + x)];
    }

    /// Palettes, CMYK, YCbCr and depths under 8 bits.
    void read_converted(Raster& raster) const {
        std::vector<std::uint32_t> abgr(raster.extent.area());
        // Asked for the orientation that it has, libtiff leaves the image as it is stored.
        if (TIFFReadRGBAImageOriented(tiff_.get(), raster.extent.width, raster.extent.height, abgr.data(),
                                      raster.orientation, 1) == 0)
            refuse();
        for (std::size_t i = 0; i < raster.bytes.size(); ++i) raster.bytes[i] = abgr[i / 3] >> (8 * (i % 3));
    }

    Stream stream_;
    std::unique_ptr<TIFF, Close> tiff_;
};

struct TiffDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("TIFF");
        params.files({"*.tif", "*.tiff"});
        params.signature("49492a00");
        params.signature("4d4d002a");
        params.signature("49492b00");
        params.signature("4d4d002b");
    }

    Raster decode(std::string_view bytes) const { return TiffReader(bytes).read(); }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::TiffDecoder, "tiff")
