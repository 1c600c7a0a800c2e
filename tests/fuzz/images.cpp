// The readers of BMP and PPM, and what is checked and converted around the libraries that read the other formats.
#include "fuzz.hpp"
#include "imaging/decoders.hpp"
#include "kernel/core/host/services.hpp"
#include "kernel/tools/console.hpp"

#include <iostream>

using namespace fovea;

void parse(std::string_view bytes) {
    static kernel::Console console(std::cerr, false, true);
    static const kernel::Catalogue catalogue({FOVEA_PLUGIN_DIR});
    static const kernel::Services services(catalogue, console, 1);
    static const imaging::Formats formats(services.host());
    static const imaging::Decoders decoders(services.host());
    if (formats.decoder_of({}, bytes) == "dicom") return; // all DCMTK's
    decoders.decode(bytes, "input", imaging::Fit{{8, 8}, bytes.size() % 2 == 0 ? "fundus" : "stretch"});
}
