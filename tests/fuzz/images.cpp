// The readers of BMP and PPM, and what is checked and converted around the libraries that read the other formats.
#include "fuzz.hpp"
#include "imaging/decode.hpp"
#include "imaging/format.hpp"

void parse(std::string_view bytes) {
    if (fovea::imaging::format_of(bytes) == fovea::imaging::Format::dicom) return; // all DCMTK's
    fovea::imaging::decode(bytes, "input", fovea::imaging::Fit{{8, 8}, bytes.size() % 2 == 0 ? "fundus" : "stretch"});
}
