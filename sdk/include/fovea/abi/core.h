/* The core of the C ABI: values, tensors, the host, and the one symbol that a plugin exports.
 *
 * These rules hold everywhere unless a comment says otherwise:
 *  - A pointer argument is never null, and is borrowed for the length of the call. No memory changes owner.
 *  - Text is UTF-8 and ends with a zero byte.
 *  - No exception or longjmp leaves a function.
 *  - An instance is called by one thread at a time.
 *  - A struct that starts with `size` (its own sizeof) only ever grows at the end. The others are frozen.
 */
#ifndef FOVEA_ABI_CORE_H
#define FOVEA_ABI_CORE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A host loads plugins of its own ABI version and of every earlier one. */
#define FOVEA_ABI_VERSION 1

typedef int32_t fovea_status;
enum {
    FOVEA_OK = 0,
    FOVEA_FAILED = 1,    /* the work went wrong: exit status 1 */
    FOVEA_BAD_INPUT = 2, /* the user can mend it in the config or the data: exit status 2 */
    FOVEA_CANCELLED = 3  /* the host's `cancelled` said to stop */
};

enum { FOVEA_NULL, FOVEA_BOOLEAN, FOVEA_INTEGER, FOVEA_NUMBER, FOVEA_TEXT, FOVEA_LIST, FOVEA_TABLE };

/* A tree of plain data: options, declarations, records and reports all cross in this form. */
typedef struct fovea_value {
    int32_t type;
    const char* key;                 /* of an entry in a table, else null */
    int64_t integer;                 /* FOVEA_INTEGER; FOVEA_BOOLEAN as 0 or 1 */
    double number;                   /* FOVEA_NUMBER */
    const char* text;                /* FOVEA_TEXT: `count` bytes, then a zero */
    const struct fovea_value* items; /* FOVEA_LIST and FOVEA_TABLE: `count` of them, in order */
    size_t count;
} fovea_value;

/* How a function answers. The caller copies what it is given. Call it on the caller's thread only. */
typedef struct fovea_reply {
    void* context;
    void (*value)(void* context, const fovea_value* value);
    /* Call once before returning any status but FOVEA_OK. Say what, where, and what to do. */
    void (*error)(void* context, const char* message);
} fovea_reply;

/* Has the layout of DLPack's DLTensor. Always contiguous float32 in host memory, allocated by the caller.
 * An image is (3, height, width), RGB in 0..1; a batch is (images, 3, height, width). */
typedef struct fovea_tensor {
    void* data;
    int32_t device_type; /* 1: the CPU */
    int32_t device_id;
    int32_t ndim;
    uint8_t dtype_code; /* 2: float */
    uint8_t dtype_bits; /* 32 */
    uint16_t dtype_lanes;
    const int64_t* shape;
    const int64_t* strides; /* null */
    uint64_t byte_offset;   /* 0 */
} fovea_tensor;

enum { FOVEA_LOG_NOTE, FOVEA_LOG_WARNING };

struct fovea_plugin;
struct fovea_run;

/* A created plugin. Its owner ends it with plugin->destroy(self). */
typedef struct fovea_instance {
    const struct fovea_plugin* plugin;
    void* self;
} fovea_instance;

/* What the host offers. It outlives every instance, and any thread may call it. */
typedef struct fovea_host {
    uint32_t size;
    void* context;
    /* Creates the plugin of `kind` that `table` names by its `type`. Replies the table with its defaults. */
    fovea_status (*create)(void* context, const char* kind, const fovea_value* table, fovea_instance* created,
                           const fovea_reply* reply);
    /* Shows a message. One that was already shown is dropped. */
    void (*log)(void* context, int32_t level, const char* message);
    /* Reports `done` of `total` `unit`s ("images"); `note` may be empty. Cheap enough to call on each step. */
    void (*progress)(void* context, const char* unit, int64_t done, int64_t total, const char* note);
    /* Not 0 once the user has asked to stop. Return FOVEA_CANCELLED soon after. */
    int32_t (*cancelled)(void* context);
    /* How many threads the run may keep busy. */
    int32_t (*threads)(void* context);
    /* Calls body(argument, i) for each i in 0..count-1 on the host's threads, and waits for them all. */
    void (*parallel_for)(void* context, int64_t count, void (*body)(void* argument, int64_t index), void* argument);
    /* Since 0.2. Says that results depend on this file, so that a run does not resume once it has changed. The host
     * does so itself for the `path` parameters of a perturbation, an optimizer and an explainer. */
    void (*depend_on)(void* context, const char* file);
    /* Since 0.2. Replies a list with the declaration of each plugin of `kind`, and its `name`. Loads no library. */
    fovea_status (*plugins)(void* context, const char* kind, const fovea_reply* reply);
    /* Since 0.2. Replies a table with the `config` of the run in `folder`, its keys sorted; or nothing if there is no
     * run. `run` may be null. Otherwise the run must be finished, the reply has its `summary` too, and `run` receives
     * its records, to be read and then given to `close_run`. */
    fovea_status (*open_run)(void* context, const char* folder, const struct fovea_run** run, const fovea_reply* reply);
    void (*close_run)(const struct fovea_run* run);
} fovea_host;

typedef struct fovea_plugin {
    uint32_t size;
    uint32_t abi;     /* FOVEA_ABI_VERSION */
    const char* kind; /* "model", "perturbation", ... */
    const char* name; /* what a config gives as `type` */
    /* Replies a table; every key is optional:
     *   about, version  text
     *   default         true if a table of this kind without `type` means this plugin
     *   files           patterns ("*.onnx") of the `weights` that it reads, for a table without `type`
     *   signatures      of a decoder; see decoder.h
     *   shardable       true if a task does only its shard's part of the work (see `fovea_run`)
     *   figures         the keys of a task's figures that a [[require]] may name; without it, any
     *   parameters      a list of tables, each with `name`, `type`, `help`, and optionally `default`,
     *                   `required`, `min`, `max`, `choices`, and `top_level` (a task's key that stands
     *                   outside [task]).
     * A `type` is boolean, integer, number, text, path, range (a list of low and high), any,
     * list or map (both with `of`, a table with a `type`), table (with `parameters`), or plugin (with `kind`,
     * and optionally `sweep`: the key of that plugin which may hold a list of values). */
    fovea_status (*declare)(const fovea_reply* reply);
    /* `options` is a table that the host has checked against the declaration, with defaults filled in and
     * paths made absolute. Ignore the keys that you do not know. */
    fovea_status (*create)(const fovea_host* host, const fovea_value* options, void** self, const fovea_reply* reply);
    void (*destroy)(void* self);
    /* The table of functions with this id (FOVEA_MODEL_ID, ...), or null. It lives as long as the library. */
    const void* (*functions)(void* self, const char* id);
    /* May be null. Asked when the `files` of several plugins match: replies true if it can read `weights`. */
    fovea_status (*accepts)(const fovea_host* host, const char* weights, const fovea_reply* reply);
} fovea_plugin;

#define FOVEA_EXPORT __attribute__((visibility("default")))

/* The one symbol that a plugin exports. The table lives as long as the library, which is never unloaded. */
FOVEA_EXPORT const fovea_plugin* fovea_plugin_entry(void);

#ifdef __cplusplus
}
#endif
#endif
