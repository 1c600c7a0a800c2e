/* An optimizer: it asks for points of the unit cube and is told their values. It never calls a model. */
#ifndef FOVEA_ABI_OPTIMIZER_H
#define FOVEA_ABI_OPTIMIZER_H

#include <fovea/abi/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fovea_problem {
    uint32_t size;
    uint32_t dimensions; /* at least 1 */
    uint64_t seed;
    int64_t max_queries; /* the caller stops there, even within a round */
    /* The caller stops at a value at or below this, or at a bound above it. NaN: it wants the minimum. */
    double target;
} fovea_problem;

#define FOVEA_OPTIMIZER_ID "fovea.optimizer/1"
typedef struct fovea_optimizer {
    uint32_t size;
    /* Starts a search, which depends only on the options, the problem and the values told. Many are alive at
     * once, and different threads may work on different ones. */
    fovea_status (*begin)(void* self, const fovea_problem* problem, void** search, const fovea_reply* reply);
    /* Gives the next round: `count` points one after another, the most promising first, valid until the next
     * call on this search. No points: the search has nothing left to try. */
    fovea_status (*ask)(void* search, const double** points, size_t* count, const fovea_reply* reply);
    /* Takes the finite values of the whole round, in order. */
    fovea_status (*tell)(void* search, const double* values, size_t count, const fovea_reply* reply);
    /* An estimated lower bound of the function over the cube, at most the least value told. A verdict may
     * rest on it at once, so it is NaN until the search has seen enough, and always if there is none. */
    fovea_status (*bound)(void* search, double* bound, const fovea_reply* reply);
    /* May be null. Replies a list of the cells that it has cut the cube into, tables with `low` and `high`. */
    fovea_status (*cells)(void* search, const fovea_reply* reply);
    /* Ends a search, at any point, before its optimizer is destroyed. */
    void (*end)(void* search);
} fovea_optimizer;

/* An optimizer offers this if its search and its bound bear small random errors in the values. It may then be told
 * estimates; any other is told float32's values alone. */
#define FOVEA_TOLERANT_ID "fovea.optimizer.tolerant/1"
typedef struct fovea_tolerant {
    uint32_t size;
} fovea_tolerant;

#ifdef __cplusplus
}
#endif
#endif
