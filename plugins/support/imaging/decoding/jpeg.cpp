// libjpeg makes up what a file lacks, and merely warns; here such a warning is an error. Errors leave the library as
// exceptions, in place of its longjmp: its frames own nothing that jpeg_destroy does not free.
//
// A large photograph is decoded in full. Shrinking it in the inverse DCT, even by two, changes how the fitted pixels
// round, and that moves the logits of a pretrained ResNet by more than 0.1.
#include "imaging/decoding/reading.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>

#include <jpeglib.h>
// jerror.h needs the configuration that jpeglib.h includes.
#include <jerror.h>

namespace fovea::imaging {
namespace {

/// What libjpeg has put up with.
struct Flaws {
    bool ended_early = false;
    bool stray_bytes = false;
};

[[noreturn]] void on_error(j_common_ptr jpeg) {
    if (static_cast<Flaws*>(jpeg->client_data)->ended_early) refuse_truncated();
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    refuse_damaged("JPEG", message.data());
}

void on_message(j_common_ptr jpeg, int level) {
    if (level >= 0) return;
    auto& flaws = *static_cast<Flaws*>(jpeg->client_data);
    switch (jpeg->err->msg_code) {
    // Harmless if only the end marker is missing; if more is, another warning follows.
    case JWRN_JPEG_EOF: flaws.ended_early = true; break;
    case JWRN_EXTRANEOUS_DATA: flaws.stray_bytes = true; break;
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL: break;
    case JWRN_HIT_MARKER: refuse_truncated();
    default: on_error(jpeg);
    }
}

int orientation_of(const jpeg_decompress_struct& jpeg) {
    for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (data.starts_with("Exif")) return exif_orientation(data);
    }
    return 1;
}

/// A file of several scans that is cut between two of them raises no warning.
bool has_all_scans(const jpeg_decompress_struct& jpeg) {
    for (int c = 0; c < jpeg.num_components; ++c) {
        if (jpeg.comp_info[c].quant_table == nullptr) return false;
        const auto unrefined = [](int bits) { return bits != 0; };
        if (jpeg.coef_bits != nullptr && std::ranges::any_of(jpeg.coef_bits[c], unrefined)) return false;
    }
    return true;
}

void read_rows(jpeg_decompress_struct& jpeg, Raster& raster) {
    const std::size_t width = raster.extent.width;
    std::vector<std::uint8_t> inks(jpeg.out_color_space == JCS_CMYK ? 4 * width : 0);
    while (jpeg.output_scanline < jpeg.output_height) {
        std::uint8_t* rgb = &raster.bytes[3 * width * jpeg.output_scanline];
        std::uint8_t* row = inks.empty() ? rgb : inks.data();
        jpeg_read_scanlines(&jpeg, &row, 1);
        // Inks are stored inverted, after Adobe: 255 is none.
        for (std::size_t x = 0; 4 * x < inks.size(); ++x)
            for (std::size_t c = 0; c < 3; ++c) rgb[3 * x + c] = (inks[4 * x + c] * inks[4 * x + 3] + 127) / 255;
    }
}

} // namespace

Raster read_jpeg(std::string_view bytes, bool rgb) {
    Flaws flaws;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &flaws;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    jpeg_create_decompress(&jpeg);
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(&jpeg,
                                                                                            jpeg_destroy_decompress);

    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
    Raster::check_size(jpeg.image_height, jpeg.image_width);
    const bool says = jpeg.saw_JFIF_marker != 0 || jpeg.saw_Adobe_marker != 0 || jpeg.max_h_samp_factor > 1;
    if (rgb && jpeg.num_components == 3 && (!says || jpeg.comp_info[0].component_id == 'R'))
        jpeg.jpeg_color_space = JCS_RGB;

    jpeg.out_color_space = jpeg.num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(&jpeg);
    if (!has_all_scans(jpeg)) refuse_truncated();

    Raster raster(jpeg.output_height, jpeg.output_width, 8);
    raster.orientation = orientation_of(jpeg);
    read_rows(jpeg, raster);
    jpeg_finish_decompress(&jpeg);
    // Arithmetic coding cannot tell the end of its data from the end of the file.
    if (flaws.ended_early && jpeg.arith_code != 0) refuse_truncated();
    if (flaws.stray_bytes) raster.warnings.emplace_back("the JPEG data holds stray bytes, so it may be damaged");
    return raster;
}

} // namespace fovea::imaging
