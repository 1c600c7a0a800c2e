/* A decoder: the bytes of an image file in, its pixels out. It is created without options.
 *
 * Its declaration says which files are its own, so that no other decoder is loaded for them:
 *   files       patterns of the form "*.png"
 *   signatures  tables with `offset` and `bytes`, in lower-case hexadecimal, where "??" is any byte
 * A file goes to the decoder whose signature it matches furthest, and among equals to one that has its extension.
 * A decoder without signatures gets every file that has its extension. */
#ifndef FOVEA_ABI_DECODER_H
#define FOVEA_ABI_DECODER_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An image as its file stores it. */
typedef struct fovea_raster {
    uint32_t size;
    int32_t height;
    int32_t width;
    int32_t bits;        /* 8 for uint8_t, or 16 for uint16_t; the type's greatest value is white */
    int32_t orientation; /* as in EXIF: 1 is upright */
    const void* samples; /* R, G and B of each pixel, row by row */
} fovea_raster;

#define FOVEA_DECODER_ID "fovea.decoder/1"
typedef struct fovea_decoder {
    uint32_t size;
    /* Calls `take` once, on this thread, and may reply a list of warnings. Returns FOVEA_BAD_INPUT, with the cause,
     * unless the whole image is there; the caller adds the file's name. Many threads call this at once. */
    fovea_status (*decode)(void* self, const void* bytes, size_t count,
                           void (*take)(void* argument, const fovea_raster* raster), void* argument,
                           const fovea_reply* reply);
} fovea_decoder;

/* Optional, for a format whose header tells whom a photograph shows. */
#define FOVEA_HEADER_ID "fovea.decoder.header/1"
typedef struct fovea_header {
    uint32_t size;
    /* Reads no pixels, and replies a table, all of whose keys are optional:
     *   patient, study  text that is the same in the files of one patient, or of one visit. It reaches no output
     *   burnt_in_text   the field which says that text, such as a name, is in the pixels
     * Returns FOVEA_BAD_INPUT only for a file that `decode` refuses too. Many threads call this at once. */
    fovea_status (*read)(void* self, const char* file, const fovea_reply* reply);
} fovea_header;

#ifdef __cplusplus
}
#endif
#endif
