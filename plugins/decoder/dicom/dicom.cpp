// No message quotes a patient's fields: DCMTK's log, which may, is off.
#include "io/text.hpp"
#include "jpeg2000.hpp"

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcistrmb.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrledrg.h>
#include <dcmtk/dcmimage/diregist.h>
#include <dcmtk/dcmimgle/dcmimage.h>
#include <dcmtk/dcmjpeg/djdecode.h>
#include <dcmtk/dcmjpls/djdecode.h>
#include <fmt/format.h>

namespace fovea::imaging {
namespace {

/// DCMTK, silent and with its codecs, for as long as this lives.
struct Codecs {
    Codecs() {
        OFLog::getLogger("dcmtk").setLogLevel(dcmtk::log4cplus::OFF_LOG_LEVEL);
        dcmEnableUnknownVRConversion.set(OFTrue);
        DcmRLEDecoderRegistration::registerCodecs();
        DJDecoderRegistration::registerCodecs();
        DJLSDecoderRegistration::registerCodecs();
    }
    Codecs(const Codecs&) = delete;
    Codecs& operator=(const Codecs&) = delete;
    ~Codecs() {
        DJLSDecoderRegistration::cleanup();
        DJDecoderRegistration::cleanup();
        DcmRLEDecoderRegistration::cleanup();
    }
};

void prepare_library() {
    static const Codecs codecs;
}

void parse(std::string_view bytes, DcmFileFormat& file) {
    DcmInputBufferStream stream;
    stream.setBuffer(bytes.data(), std::ssize(bytes));
    stream.setEos();
    file.transferInit();
    const OFCondition status = file.read(stream);
    file.transferEnd();
    OFString syntax;
    file.getMetaInfo()->findAndGetOFString(DCM_TransferSyntaxUID, syntax);
    // A damaged length would take in the fields that follow, which are not to be shown.
    const bool is_uid = !syntax.empty() && syntax.find_first_not_of("0123456789.") == OFString_npos;
    if (is_uid && DcmXfer(syntax.c_str()).getXfer() == EXS_Unknown)
        throw InputError(
            fmt::format("its transfer syntax {} is not known\nexport it uncompressed or as JPEG", syntax.c_str()));
    if (status == EC_StreamNotifyClient || status == EC_InvalidStream || status == EC_EndOfStream ||
        status == EC_SequDelimitationItemMissing)
        refuse_truncated();
    if (status.bad()) refuse_damaged("DICOM", status.text());
}

std::int64_t number(DcmDataset& data, const DcmTagKey& tag) {
    long value = 0;
    data.findAndGetLongInt(tag, value);
    return value;
}

std::string text(DcmDataset& data, const DcmTagKey& tag) {
    OFString value;
    data.findAndGetOFStringArray(tag, value);
    return value.c_str();
}

/// The fragments of the only frame, joined. The first item is a table of offsets.
std::string compressed_frame(DcmPixelData& pixels) {
    E_TransferSyntax syntax = EXS_Unknown;
    const DcmRepresentationParameter* parameter = nullptr;
    DcmPixelSequence* fragments = nullptr;
    pixels.getOriginalRepresentationKey(syntax, parameter);
    if (pixels.getEncapsulatedRepresentation(syntax, parameter, fragments).bad())
        refuse_damaged("DICOM", "its pixels are not compressed as it says");
    std::string frame;
    DcmPixelItem* fragment = nullptr;
    for (unsigned long i = 1; fragments->getItem(fragment, i).good(); ++i) {
        Uint8* bytes = nullptr;
        if (fragment->getUint8Array(bytes).good() && bytes != nullptr)
            frame.append(bytes, bytes + fragment->getLength());
    }
    return frame;
}

/// Whether each segment of an RLE frame expands to a whole plane (DICOM PS3.5, annex G).
bool has_all_runs(std::string_view frame, std::size_t area) {
    const std::size_t segments = std::min(integer_at(frame, 0, 4), 15U);
    for (std::size_t segment = 1; segment <= segments; ++segment) {
        const std::size_t end = std::min<std::size_t>(
            frame.size(), segment < segments ? integer_at(frame, 4 * segment + 4, 4) : frame.size());
        std::size_t at = integer_at(frame, 4 * segment, 4);
        for (std::size_t length = 0; length < area;) {
            const std::size_t code = integer_at(frame, at++, 1);
            if (code < 128) at += code + 1;
            if (code > 128) ++at;
            if (at > end) return false;
            if (code != 128) length += code < 128 ? code + 1 : 257 - code;
        }
    }
    return true;
}

/// DCMTK fills in what a compressed frame lacks, and merely warns.
bool is_whole(DcmPixelData& pixels, const DcmXfer& syntax, std::size_t area) {
    if (syntax.getXfer() == EXS_RLELossless) return has_all_runs(compressed_frame(pixels), area);
    return syntax.getJPEGProcess8Bit() == 0 || compressed_frame(pixels).rfind("\xff\xd9") != std::string::npos;
}

/// Stored values span black to white; a viewer's window and rescaling are not applied.
Raster render(DcmDataset& data, Raster raster) {
    DicomImage image(&data, data.getCurrentXfer(), CIF_IgnoreModalityTransformation);
    if (image.getStatus() != EIS_Normal) refuse_damaged("DICOM", DicomImage::getString(image.getStatus()));
    image.hideAllOverlays();
    const std::size_t copies = image.isMonochrome() != 0 ? 3 : 1;
    const auto fill = [&]<class Sample>(std::vector<Sample>& rgb) {
        const auto* samples = static_cast<const Sample*>(image.getOutputData(8 * sizeof(Sample)));
        if (samples == nullptr) refuse_damaged("DICOM", "its pixels cannot be converted");
        for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = samples[i / copies];
    };
    if (raster.words.empty()) fill(raster.bytes);
    else fill(raster.words);
    return raster;
}

bool is_jpeg2000(E_TransferSyntax syntax) {
    constexpr std::array all{EXS_JPEG2000LosslessOnly, EXS_JPEG2000, EXS_HighThroughputJPEG2000LosslessOnly,
                             EXS_HighThroughputJPEG2000withRPCLOptionsLosslessOnly, EXS_HighThroughputJPEG2000};
    return std::ranges::count(all, syntax) > 0;
}

/// DCMTK has no codec for JPEG 2000, so the frame is replaced by its samples.
Raster render_jpeg2000(DcmDataset& data, DcmPixelData& pixels, Extent extent) {
    const auto channels = static_cast<int>(number(data, DCM_SamplesPerPixel));
    const Jpeg2000Frame frame = read_jpeg2000(compressed_frame(pixels), extent, channels,
                                              text(data, DCM_PhotometricInterpretation).starts_with("YBR_FULL"));
    if (channels == 3) data.putAndInsertString(DCM_PhotometricInterpretation, frame.ybr ? "YBR_FULL" : "RGB");
    const auto bits = static_cast<Uint16>(std::min<std::int64_t>(frame.bits, number(data, DCM_BitsStored)));
    data.putAndInsertUint16(DCM_PlanarConfiguration, 0);
    data.putAndInsertUint16(DCM_BitsAllocated, 16);
    data.putAndInsertUint16(DCM_BitsStored, bits);
    data.putAndInsertUint16(DCM_HighBit, bits - 1);
    data.putAndInsertUint16Array(DCM_PixelData, frame.samples.data(), frame.samples.size());
    data.updateOriginalXfer();
    return render(data, Raster(extent.height, extent.width, bits));
}

/// Whether the frame header of a JPEG or JPEG-LS stream calls its components R, G and B (T.81, B.2.2).
bool names_rgb(std::string_view stream) {
    constexpr std::array<std::uint32_t, 5> frame_headers{0xffc0, 0xffc1, 0xffc2, 0xffc3, 0xfff7};
    for (std::size_t at = 2; integer_at(stream, at, 1) == 0xff; at += 2 + integer_at(stream, at + 2, 2, true)) {
        if (std::ranges::count(frame_headers, integer_at(stream, at, 2, true)) == 0) continue;
        const auto id = [&](std::size_t i) { return static_cast<char>(integer_at(stream, at + 10 + 3 * i, 1)); };
        return files::equal_ignoring_case(std::string{id(0), id(1), id(2)}, "rgb");
    }
    return false;
}

/// A header may keep the colour space of a compression that has since been undone, and whose chroma is whole again.
/// Returns the number of samples that each pixel takes.
std::int64_t settle_colour_space(DcmDataset& data, std::int64_t stored_samples, std::int64_t area) {
    const std::string colour = text(data, DCM_PhotometricInterpretation);
    if (colour == "YBR_RCT" || colour == "YBR_ICT") data.putAndInsertString(DCM_PhotometricInterpretation, "RGB");
    else if (colour == "YBR_FULL_422" && stored_samples >= 3 * area)
        data.putAndInsertString(DCM_PhotometricInterpretation, "YBR_FULL");
    else if (colour.ends_with("_422")) return 2;
    return number(data, DCM_SamplesPerPixel);
}

/// The field which says that the pixels hold text; empty if none does. A copy of a screen or of a page always has some.
std::string burnt_in_text(DcmDataset& data) {
    const std::string said = files::lower_case(text(data, DCM_BurnedInAnnotation));
    if (said.starts_with('y')) return "BurnedInAnnotation = YES";
    if (said.starts_with('n')) return "";
    if (text(data, DCM_ImageType).find("SCREEN") != std::string::npos) return "its ImageType is a screen capture";
    return text(data, DCM_ConversionType) == "SD" ? "its ConversionType is a scanned document" : "";
}

struct DicomDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("DICOM: one frame, uncompressed or as RLE, JPEG, JPEG-LS, JPEG 2000 or HTJ2K");
        params.files({"*.dcm", "*.dicom"});
        params.signature("4449434d", 128);
        // Old exports have no preamble, and start with an element of group 2 or 8.
        params.signature("0200??00??????00");
        params.signature("0800??00??????00");
    }

    FileHeader header(const std::string& path) const {
        prepare_library();
        DcmFileFormat file;
        // What was read before any damage still counts, and `decode` reports the damage.
        file.loadFileUntilTag(path.c_str(), EXS_Unknown, EGL_noChange, DCM_MaxReadLength, ERM_autoDetect,
                              DCM_PixelData);
        DcmDataset& data = *file.getDataset();
        return {text(data, DCM_PatientID), text(data, DCM_StudyInstanceUID), burnt_in_text(data)};
    }

    Raster decode(std::string_view bytes) const {
        prepare_library();
        DcmFileFormat file;
        parse(bytes, file);
        DcmDataset& data = *file.getDataset();
        DcmElement* element = nullptr;
        data.findAndGetElement(DCM_PixelData, element);
        auto* pixels = dynamic_cast<DcmPixelData*>(element);
        if (pixels == nullptr)
            throw InputError("the DICOM file holds no image, or is truncated before it\nexport the photograph again");
        const std::int64_t height = number(data, DCM_Rows);
        const std::int64_t width = number(data, DCM_Columns);
        Raster::check_size(height, width);
        if (const std::int64_t frames = number(data, DCM_NumberOfFrames); frames > 1)
            throw InputError(fmt::format("it holds {} frames\nexport each as an image of its own", frames));

        if (number(data, DCM_BitsAllocated) > 16)
            throw InputError("its samples have over 16 bits\nexport it with 8 or 16");

        const DcmXfer syntax(data.getOriginalXfer());
        // What cameras write. DCMTK would fill in a truncated frame, overlook the stream's colour space, and be slower.
        if (syntax.getXfer() == EXS_JPEGProcess1 ||
            (syntax.getJPEGProcess8Bit() != 0 && syntax.isPixelDataLossyCompressed() &&
             number(data, DCM_BitsStored) == 8)) {
            const std::string colour = text(data, DCM_PhotometricInterpretation);
            Raster raster = read_jpeg(compressed_frame(*pixels), colour == "RGB");
            raster.orientation = 1; // DICOM gives the stream's EXIF data no meaning
            if (colour == "MONOCHROME1")
                for (std::uint8_t& sample : raster.bytes) sample = ~sample;
            return raster;
        }

        if (is_jpeg2000(syntax.getXfer()))
            return render_jpeg2000(data, *pixels, {static_cast<int>(height), static_cast<int>(width)});

        if (!is_whole(*pixels, syntax, height * width)) refuse_truncated();
        if ((syntax.getJPEGProcess8Bit() != 0 || syntax.getXfer() == EXS_JPEGLSLossless ||
             syntax.getXfer() == EXS_JPEGLSLossy) &&
            names_rgb(compressed_frame(*pixels)))
            data.putAndInsertString(DCM_PhotometricInterpretation, "RGB");
        const OFCondition status = data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr);
        if (status == EC_CannotChangeRepresentation)
            throw InputError(fmt::format(
                "its transfer syntax, {} ({}), cannot be read\nexport it uncompressed, or as JPEG or JPEG-LS",
                syntax.getXferName(), syntax.getXferID()));
        if (status.bad()) refuse_damaged("DICOM", status.text());
        const std::int64_t stored_samples = std::int64_t{8} * pixels->getLength(EXS_LittleEndianExplicit) /
                                            std::max<std::int64_t>(number(data, DCM_BitsAllocated), 1);
        if (stored_samples < height * width * settle_colour_space(data, stored_samples, height * width))
            refuse_truncated();
        return render(data, Raster(height, width, static_cast<int>(number(data, DCM_BitsStored))));
    }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::DicomDecoder, "dicom")
