/* A model that brings photographs to its input size by itself, in place of `fit`, `interpolation` and `crop`. */
#ifndef FOVEA_ABI_PREPROCESS_H
#define FOVEA_ABI_PREPROCESS_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What such a model describes as its `fit`. */
#define FOVEA_PREPROCESS_FIT "preprocess"

#define FOVEA_PREPROCESS_ID "fovea.model.preprocess/1"
typedef struct fovea_preprocess {
    uint32_t size;
    /* `photograph` is an upright image of any size. Writes `out`, an image of the model's size that is not yet
     * normalised. The result depends on the photograph alone. Many threads may call this at once, also during any
     * other call of the model. */
    fovea_status (*preprocess)(void* self, const fovea_tensor* photograph, const fovea_tensor* out,
                               const fovea_reply* reply);
} fovea_preprocess;

#ifdef __cplusplus
}
#endif
#endif
