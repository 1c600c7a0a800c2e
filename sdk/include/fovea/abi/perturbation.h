/* A perturbation: a box of named parameters, and the image at each point of it. */
#ifndef FOVEA_ABI_PERTURBATION_H
#define FOVEA_ABI_PERTURBATION_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FOVEA_PERTURBATION_ID "fovea.perturbation/1"
typedef struct fovea_perturbation {
    uint32_t size;
    /* Replies a table:
     *   box     a list of tables with `name`, `low`, `high` (low == high fixes one), and optionally `unit` and
     *           `whole`: a wider [low, high] that `apply` accepts, and that a symmetry folds into the box
     *   nested  true if a greater `strength` only widens the box, and a point means the same in each (false)
     *   smooth  false if the image can jump as a parameter moves; then no verdict is `robust` (true)
     *   stage   where it acts unless its `stage` key says: "camera", on the photograph before it is fitted to the
     *           model; "model", after; or "both", with a `fovea_stages` ("model")
     *   words   its box as a clinician would say it, to complete "the photograph is": "turned by up to 9 degrees" */
    fovea_status (*describe)(void* self, const fovea_reply* reply);
    /* Writes `out`, which has the shape of `in` and does not overlap it. `theta` holds one value for each
     * parameter of the box, in its own unit. The result depends on the arguments alone.
     * Many threads call this at once; it starts none itself. */
    fovea_status (*apply)(void* self, const fovea_tensor* in, const double* theta, size_t count, uint64_t seed,
                          const fovea_tensor* out, const fovea_reply* reply);
} fovea_perturbation;

/* The two parts of `apply`, for a perturbation whose stage is "both". Each gets the whole of `theta`, and the same
 * seed. The image is fitted to the model between them. */
#define FOVEA_STAGES_ID "fovea.perturbation.stages/1"
typedef struct fovea_stages {
    uint32_t size;
    fovea_status (*apply_at_camera)(void* self, const fovea_tensor* in, const double* theta, size_t count,
                                    uint64_t seed, const fovea_tensor* out, const fovea_reply* reply);
    fovea_status (*apply_at_model)(void* self, const fovea_tensor* in, const double* theta, size_t count, uint64_t seed,
                                   const fovea_tensor* out, const fovea_reply* reply);
} fovea_stages;

/* For a perturbation that moves pixels or hides them: it says where they go, so that a mask can follow the picture. */
#define FOVEA_MOTION_ID "fovea.perturbation.motion/1"
typedef struct fovea_motion {
    uint32_t size;
    /* `planes` lie on the image `in`, have its shape, and hold numbers in 0..1. Writes them to `out`, moved as `apply`
     * moves `in`: without rounding, with no change of light, and 0 where a pixel is hidden or comes from outside.
     * `part` is empty, or for a `fovea_stages` "camera" or "model". Many threads call this at once. */
    fovea_status (*move)(void* self, const fovea_tensor* in, const double* theta, size_t count, uint64_t seed,
                         const char* part, const fovea_tensor* planes, const fovea_tensor* out,
                         const fovea_reply* reply);
} fovea_motion;

#ifdef __cplusplus
}
#endif
#endif
