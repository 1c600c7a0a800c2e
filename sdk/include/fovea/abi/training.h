/* A model that can learn. The caller owns the loop:
 *
 *   begin, [load], then for each step accumulate (once or more) and update; finish; save
 *
 * A model with a learning rate may be run between steps; one without, only after `finish`. Given the same calls and
 * the same number of threads, a model must end with the same weights. */
#ifndef FOVEA_ABI_TRAINING_H
#define FOVEA_ABI_TRAINING_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Where a model writes. Call it on the caller's thread only, and hand on any status but FOVEA_OK. */
typedef struct fovea_sink {
    void* context;
    /* Takes one whole file. `name` is relative, and may hold folders. */
    fovea_status (*write)(void* context, const char* name, const void* bytes, size_t count, const fovea_reply* reply);
} fovea_sink;

#define FOVEA_TRAINING_ID "fovea.model.training/1"
typedef struct fovea_training {
    uint32_t size;
    /* Replies a table:
     *   detector       true if it learns from healthy images alone, without labels (false)
     *   takes_diseased  true if a detector is to get the diseased images too, with the label 1 (false)
     *   trained        false if it was created without weights, so that its outputs mean nothing yet (true)
     *   learning_rate  the one it suggests; absent if it learns without a solver
     *   epochs, betas, weight_decay  further suggestions, each optional
     *   obstacle       why this one cannot learn after all, and what to do; absent or empty if it can */
    fovea_status (*describe)(void* self, const fovea_reply* reply);
    /* Called once. `plan` has `seed` (for new weights), `solver` (adamw, adam or sgd), `betas` (Adam's two; the first
     * is SGD's momentum), `weight_decay`, and for a classifier `classes`: it keeps its head if they are its own, and
     * otherwise makes a new one. `class_weights`, unless absent or empty, weigh each class's images in a batch's mean
     * loss. The model is described again afterwards. */
    fovea_status (*begin)(void* self, const fovea_value* plan, const fovea_reply* reply);
    /* Adds the gradient of the batch's mean loss. `labels` has each image's place in `classes`, and is null for a
     * detector unless it `takes_diseased`. `d_images` may be null; else it receives the gradient with respect to the
     * images, or the model refuses. Replies a table, which may be empty, of mean losses by name; `loss` is the one
     * minimised. */
    fovea_status (*accumulate)(void* self, const fovea_tensor* images, const int32_t* labels, uint64_t seed,
                               const fovea_tensor* d_images, const fovea_reply* reply);
    /* Takes one step along the mean of the gradients accumulated since the last. */
    fovea_status (*update)(void* self, double rate, const fovea_reply* reply);
    /* Called once, after the last update. */
    fovea_status (*finish)(void* self, const fovea_reply* reply);
    /* Called after an update. Writes, as one file of any name, all that `load` needs, the solver's state too. */
    fovea_status (*checkpoint)(void* self, const fovea_sink* sink, const fovea_reply* reply);
    /* Called after `begin`, with what `checkpoint` wrote under the same options and plan. */
    fovea_status (*load)(void* self, const void* bytes, size_t count, const fovea_reply* reply);
    /* Writes the files of a folder that `weights` can name, except config.json, and replies its own keys for that.
     * The caller adds `format`, the keys that all models share, and `map_scale` (see `fovea_map`). */
    fovea_status (*save)(void* self, const fovea_sink* sink, const fovea_reply* reply);
} fovea_training;

#ifdef __cplusplus
}
#endif
#endif
