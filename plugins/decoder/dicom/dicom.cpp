// Only the pixels leave this file: DCMTK's log, which may quote a patient's fields, is off.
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

/// DCMTK has no codec for JPEG 2000, so the frame is replaced by its samples. The stream undoes its own colour
/// transform.
void expand_jpeg2000(DcmDataset& data, DcmPixelData& pixels, const OFString& colour, Extent extent) {
    const std::vector<Uint16> samples =
        read_jpeg2000(compressed_frame(pixels), extent, static_cast<int>(number(data, DCM_SamplesPerPixel)));
    if (colour == "YBR_RCT" || colour == "YBR_ICT") data.putAndInsertString(DCM_PhotometricInterpretation, "RGB");
    data.putAndInsertUint16(DCM_PlanarConfiguration, 0);
    data.putAndInsertUint16(DCM_BitsAllocated, 16);
    data.putAndInsertUint16Array(DCM_PixelData, samples.data(), samples.size());
    data.updateOriginalXfer();
}

struct DicomDecoder {
    struct Options {};

    static void declare(Params<Options>& params) {
        params.about("DICOM: one frame, uncompressed or as RLE, JPEG, JPEG-LS or JPEG 2000");
        params.files({"*.dcm", "*.dicom"});
        params.signature("4449434d", 128);
        // Old exports have no preamble, and start with an element of group 2 or 8.
        params.signature("0200??00??????00");
        params.signature("0800??00??????00");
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

        OFString colour;
        data.findAndGetOFString(DCM_PhotometricInterpretation, colour);
        const DcmXfer syntax(data.getOriginalXfer());
        // What cameras write. DCMTK would fill in a truncated frame, and is slower.
        if (syntax.getXfer() == EXS_JPEGProcess1) {
            Raster raster = read_jpeg(compressed_frame(*pixels), colour == "RGB");
            raster.orientation = 1; // DICOM gives the stream's EXIF data no meaning
            if (colour == "MONOCHROME1")
                for (std::uint8_t& sample : raster.bytes) sample = ~sample;
            return raster;
        }

        if (syntax.getXfer() == EXS_JPEG2000LosslessOnly || syntax.getXfer() == EXS_JPEG2000) {
            Raster raster(height, width, static_cast<int>(number(data, DCM_BitsStored)));
            expand_jpeg2000(data, *pixels, colour, raster.extent);
            return render(data, std::move(raster));
        }

        if (!is_whole(*pixels, syntax, height * width)) refuse_truncated();
        const OFCondition status = data.chooseRepresentation(EXS_LittleEndianExplicit, nullptr);
        if (status == EC_CannotChangeRepresentation)
            throw InputError(fmt::format(
                "its transfer syntax, {} ({}), cannot be read\nexport it uncompressed, or as JPEG or JPEG-LS",
                syntax.getXferName(), syntax.getXferID()));
        if (status.bad()) refuse_damaged("DICOM", status.text());
        data.findAndGetOFString(DCM_PhotometricInterpretation, colour);
        const std::int64_t samples = colour.find("_422") != OFString_npos ? 2 : number(data, DCM_SamplesPerPixel);
        if (pixels->getLength(EXS_LittleEndianExplicit) <
            height * width * samples * number(data, DCM_BitsAllocated) / 8)
            refuse_truncated();
        return render(data, Raster(height, width, static_cast<int>(number(data, DCM_BitsStored))));
    }
};

} // namespace
} // namespace fovea::imaging

FOVEA_DECODER(fovea::imaging::DicomDecoder, "dicom")
