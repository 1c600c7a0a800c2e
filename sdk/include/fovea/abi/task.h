/* A task drives the other plugins and keeps records; a reporter renders what it makes of them. */
#ifndef FOVEA_ABI_TASK_H
#define FOVEA_ABI_TASK_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The file in which the host lists what it wrote. It marks a folder as a run. */
#define FOVEA_RUN_JOURNAL ".fovea-files"

/* The run directory, as a task sees it. Any thread may call it. */
typedef struct fovea_run {
    uint32_t size;
    void* context;
    const char* directory; /* absolute; read from it freely, and write through `write` */
    uint32_t shard;        /* this process does part `shard` of `shards`, counted from 0 */
    uint32_t shards;
    /* Stores a record for good. A key is used once. NaN and infinity come back as null. */
    fovea_status (*append)(void* context, const char* key, const fovea_value* record, const fovea_reply* reply);
    /* Replies the record with this key, or nothing if there is none. */
    fovea_status (*find)(void* context, const char* key, const fovea_reply* reply);
    /* Replies once for each record whose key starts with `prefix`, in the order of the keys. */
    fovea_status (*each)(void* context, const char* prefix, const fovea_reply* reply);
    /* Writes a file atomically. `name` is relative, may hold folders, and cannot lead outside the run. */
    fovea_status (*write)(void* context, const char* name, const void* bytes, size_t count, const fovea_reply* reply);
    /* Runs, or resumes, a whole config in the sub-folder `name`, and replies its summary. */
    fovea_status (*run_config)(void* context, const char* name, const fovea_value* config, const fovea_reply* reply);
} fovea_run;

#define FOVEA_TASK_ID "fovea.task/1"
typedef struct fovea_task {
    uint32_t size;
    /* Creates the plugins that the task needs and tests their pairings, writing nothing. Replies a list of
     * lines that say what would run. Creating the task itself must open neither weights nor data. */
    fovea_status (*prepare)(void* self, const fovea_reply* reply);
    /* Called after `prepare`. Does the work whose records are missing. */
    fovea_status (*run)(void* self, const fovea_run* run, const fovea_reply* reply);
    /* Derives every result from the records and the saved files. It may be called without `prepare`, and on
     * an unfinished run. Replies a table:
     *   figures  a table, which becomes the body of summary.json
     *   title    of the report
     *   blocks   a list, the body of the report (see blocks.hpp)
     *   table    a table block, for the terminal
     *   require  optionally, a list of gates that hold beside the config's, each a table like a [[require]] */
    fovea_status (*summarise)(void* self, const fovea_run* run, const fovea_reply* reply);
    /* May be null. Called after `prepare` by `fovea check`, in place of `run`. Takes a slower, closer look at the
     * data, writing nothing, and replies a list of lines. */
    fovea_status (*inspect)(void* self, const fovea_reply* reply);
} fovea_task;

#define FOVEA_REPORTER_ID "fovea.reporter/1"
typedef struct fovea_reporter {
    uint32_t size;
    /* `report` has `title`, `blocks`, `summary` (all of summary.json) and `config` (config.toml's text).
     * Writes through `run`, and replies the name of the file to open. */
    fovea_status (*render)(void* self, const fovea_value* report, const fovea_run* run, const fovea_reply* reply);
} fovea_reporter;

#ifdef __cplusplus
}
#endif
#endif
