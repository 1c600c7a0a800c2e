/* A model: a batch of images in, a batch of outputs out. Images arrive in 0..1; the model normalises them. */
#ifndef FOVEA_ABI_MODEL_H
#define FOVEA_ABI_MODEL_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FOVEA_MODEL_ID "fovea.model/1"
typedef struct fovea_model {
    uint32_t size;
    /* Replies a table with `outputs` (how many numbers an image gives), `size` (height and width), and where
     * known `classes`, `output`, `problem`, `fit`, `interpolation`, `resizer`, `crop`, `filter`, `mean` and `std` (as
     * in a config), `hash` (of the weights), `about` (the architecture, in a few words) and `alternatives` (a list
     * of tables of its keys, each another way in which the weights might be meant). */
    fovea_status (*describe)(void* self, const fovea_reply* reply);
    /* Writes (images, outputs). A row depends on its own image alone. Returns when the result is complete. */
    fovea_status (*forward)(void* self, const fovea_tensor* images, const fovea_tensor* outputs,
                            const fovea_reply* reply);
} fovea_model;

#define FOVEA_FEATURES_ID "fovea.model.features/1"
typedef struct fovea_features {
    uint32_t size;
    /* Replies a list, shallowest first, of tables with `name`, `shape` (channels, height, width; a
     * transformer's tokens as a grid), `for_features` and `for_maps` (true on the usual layers for each). */
    fovea_status (*layers)(void* self, const fovea_reply* reply);
    /* Writes (images, channels, height, width) for each layer named, and runs no deeper than it must. */
    fovea_status (*features)(void* self, const fovea_tensor* images, const char* const* layers,
                             const fovea_tensor* outs, size_t count, const fovea_reply* reply);
} fovea_features;

#define FOVEA_GRADIENT_ID "fovea.model.gradient/1"
typedef struct fovea_gradient {
    uint32_t size;
    /* Writes a layer's activation, and the gradient of sum(outputs * d_outputs) with respect to it. The layer
     * is one of `layers`, or "input" for the images in 0..1. Nothing is kept between calls. */
    fovea_status (*gradient)(void* self, const fovea_tensor* images, const fovea_tensor* d_outputs, const char* layer,
                             const fovea_tensor* activation, const fovea_tensor* gradient, const fovea_reply* reply);
} fovea_gradient;

/* A picture that the model makes on the way to its outputs, such as a detector's distance from health. */
#define FOVEA_MAP_ID "fovea.model.map/1"
typedef struct fovea_map {
    uint32_t size;
    /* Replies a table with an optional `about` (what the values are, in a few words) and `scale`: the value up to which
     * nothing is to be seen, and the one that takes the strongest colour. A trained model has it as `map_scale` in
     * its config.json. */
    fovea_status (*describe)(void* self, const fovea_reply* reply);
    /* Writes the outputs as `forward` does, and (images, height, width) at the input's size. */
    fovea_status (*map)(void* self, const fovea_tensor* images, const fovea_tensor* outputs, const fovea_tensor* maps,
                        const fovea_reply* reply);
} fovea_map;

/* Optional: why a quality check would reject an image. */
#define FOVEA_REASON_ID "fovea.model.reason/1"
typedef struct fovea_reason {
    uint32_t size;
    /* Replies a word or two, such as "dark": what speaks most for the model's last class, whether that class wins or
     * not. `image` is (3, height, width) at the input's size. */
    fovea_status (*reason)(void* self, const fovea_tensor* image, const fovea_reply* reply);
} fovea_reason;

/* Optional: a quicker pass in a coarser arithmetic. A search explores with it, and confirms with `forward`. */
#define FOVEA_ESTIMATE_ID "fovea.model.estimate/1"
typedef struct fovea_estimate {
    uint32_t size;
    /* Replies a list, the quickest first, of tables with a `name`, such as "int8", and `quicker`: whether it beats
     * `forward` on this machine. */
    fovea_status (*arithmetics)(void* self, const fovea_reply* reply);
    /* Writes nearly the outputs of `forward`, in one of those. A row depends on its own image alone. */
    fovea_status (*estimate)(void* self, const char* arithmetic, const fovea_tensor* images,
                             const fovea_tensor* outputs, const fovea_reply* reply);
} fovea_estimate;

#ifdef __cplusplus
}
#endif
#endif
